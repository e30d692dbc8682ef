// Keeps a slow response's connection open while it waits for a task to change.

import { limits } from "../limits.ts";

/** Proxies and clients cut a connection that stays silent, so this body sends `filler` now and then. */
export function keptAlive(chunks: AsyncIterator<string>, filler: string, onCancel: () => void): ReadableStream {
  let timer: NodeJS.Timeout;
  let cancelled = false;
  return new ReadableStream<Uint8Array>({
    start(body) {
      timer = setInterval(() => body.enqueue(Buffer.from(filler)), limits.keepAlive);
    },
    async pull(body) {
      const chunk = await chunks.next().catch((error) => {
        clearInterval(timer);
        throw error;
      });
      if (cancelled) return;
      if (!chunk.done) return body.enqueue(Buffer.from(chunk.value));
      clearInterval(timer);
      body.close();
    },
    cancel() {
      cancelled = true;
      clearInterval(timer);
      onCancel();
    },
  });
}
