import { workerData } from "piscina";
// Loaded now, so that the first mail does not wait for it.
import "../mail/read/read-mail.ts";
import { createReader } from "./reader.ts";

export type Call = { raw: Uint8Array } & ({ name: "read" | "sourceText" } | { name: "verify"; from: string });

const reader = createReader(workerData.dnsServer);

export default function answer(calls: Call[]): Promise<PromiseSettledResult<unknown>[]> {
  return Promise.allSettled(
    calls.map((call) => (call.name === "verify" ? reader.verify(call.raw, call.from) : reader[call.name](call.raw))),
  );
}
