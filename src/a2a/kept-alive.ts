import { limits } from "../limits.ts";

/** A body that says `filler` now and then, since proxies and clients cut a connection that stays silent. */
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
