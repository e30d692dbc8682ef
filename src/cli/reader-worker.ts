import { Piscina, workerData } from "piscina";
// Loaded now, so that the first mail does not wait for it.
import "../mail/read/read-mail.ts";
import type { Reading } from "../mail/read/reading.ts";
import { limits } from "../tasks/limits.ts";
import { createReader } from "./reader.ts";

export type Call = { raw: Uint8Array } & ({ name: "read" | "sourceText" } | { name: "verify"; from: string });

const reader = createReader(workerData.dnsServer);

/** Gives each call's settled result. Large files are handed over, so that the main thread need not copy them. */
export default async function answer(calls: Call[]): Promise<unknown> {
  const results = await Promise.allSettled(
    calls.map((call) => (call.name === "verify" ? reader.verify(call.raw, call.from) : reader[call.name](call.raw))),
  );
  const files = results.flatMap((result) =>
    result.status === "fulfilled" ? ((result.value as Partial<Reading>).files ?? []) : [],
  );
  const large = new Set(files.filter(({ bytes }) => bytes.length > limits.chunkBytes).map(({ bytes }) => bytes.buffer));
  return Piscina.move({ [Piscina.transferableSymbol]: [...large], [Piscina.valueSymbol]: results } as never);
}
