// The reader that the server uses, which runs on worker threads.

import { Piscina } from "piscina";
import type { Reader } from "../../gateway/ports.ts";
import { limits, units } from "../../limits.ts";
import type { Call } from "./worker.ts";

type Waiting = { call: Call; resolve(result: unknown): void; reject(error: unknown): void };

/** Reads on worker threads. A mail that hangs the parser or exhausts its memory costs a worker, not the server. */
export function createReaderPool(dnsServer?: string): Reader & { close(): Promise<void> } {
  const arrivals = startWorker(dnsServer, 1);
  // A request for a task's source must not wait while a large mail is read.
  const sources = startWorker(dnsServer, 0);
  // A first mail warms the worker up. A failure is ignored here, since each real mail will then fail and report it.
  const started = arrivals.run({ name: "read", raw: Buffer.from("Subject: Hello\r\n\r\nHello") }).catch(() => {});
  return {
    ready: async () => void (await started),
    read: (raw) => arrivals.run({ name: "read", raw }),
    verify: (raw, from) => arrivals.run({ name: "verify", raw, from }),
    sourceText: (raw) => sources.run({ name: "sourceText", raw }),
    async close() {
      await Promise.all([arrivals.close(), sources.close()]);
    },
  };
}

/** Calls made in the same tick go as one message. Sent singly, the worker would idle whenever this thread is busy. */
function startWorker(
  dnsServer: string | undefined,
  minThreads: number,
): { run<Result>(call: Call): Promise<Result>; close(): Promise<void> } {
  const pool = new Piscina<Call[], PromiseSettledResult<unknown>[]>({
    filename: new URL("./worker.js", import.meta.url).href,
    workerData: { dnsServer },
    minThreads,
    maxThreads: 1,
    idleTimeout: units.MINUTE,
    resourceLimits: { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 12 },
  });
  // A worker that dies between tasks is replaced. Without a listener, its error would end the process.
  pool.on("error", () => {});
  const waiting: Waiting[] = [];

  async function send(): Promise<void> {
    const batch = waiting.splice(0);
    try {
      // A message would copy its bytes all at once, so large ones are handed over.
      const calls = batch.map(({ call }) => call);
      const transferList = calls.flatMap(({ raw }) =>
        raw.length > limits.chunkBytes ? [raw.buffer as ArrayBuffer] : [],
      );
      const results = await pool.run(calls, { transferList, signal: AbortSignal.timeout(limits.readTime) });
      for (const [at, result] of results.entries()) {
        if (result.status === "fulfilled") batch[at]?.resolve(result.value);
        else batch[at]?.reject(result.reason);
      }
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  return {
    run: (call) =>
      new Promise((resolve, reject) => {
        if (waiting.push({ call, resolve, reject }) === 1) process.nextTick(send);
      }),
    close: () => pool.destroy(),
  };
}
