// The worker thread behind pool.ts: it runs a batch of calls to the reader.

import { Piscina, workerData } from "piscina";
import { limits } from "../../limits.ts";
import type { Reading } from "../../mail/read/reading.ts";
import { freeLargeBuffers } from "../../rfc/large-work.ts";
import { createReader } from "./reader.ts";

export type Call = { raw: Uint8Array } & ({ name: "read" | "sourceText" } | { name: "verify"; from: string });

/** How many mails are read at once. With more, each one's garbage lives long enough to be costly to collect. */
const AT_ONCE = 10;

const reader = createReader(workerData.dnsServer);

/** Gives each call's settled result. Large files are handed over, so that the main thread need not copy them. */
export default async function answer(calls: Call[]): Promise<unknown> {
  // Lookups of DKIM keys wait on the network, and so all start at once.
  const step = calls.some(({ name }) => name === "verify") ? calls.length : AT_ONCE;
  const results: PromiseSettledResult<unknown>[] = [];
  for (let at = 0; at < calls.length; at += step) {
    results.push(...(await Promise.allSettled(calls.slice(at, at + step).map(run))));
  }
  const files = results.flatMap((result) =>
    result.status === "fulfilled" ? ((result.value as Partial<Reading>).files ?? []) : [],
  );
  const large = new Set(files.filter(({ bytes }) => bytes.length > limits.chunkBytes).map(({ bytes }) => bytes.buffer));
  if (calls.some(({ raw }) => raw.length > limits.chunkBytes)) setTimeout(freeLargeBuffers, 0);
  return Piscina.move({ [Piscina.transferableSymbol]: [...large], [Piscina.valueSymbol]: results } as never);
}

function run(call: Call): Promise<unknown> {
  return call.name === "verify" ? reader.verify(call.raw, call.from) : reader[call.name](call.raw);
}
