// Serves a stored file as an HTTP download.

import { Readable } from "node:stream";
import { create as attachment } from "content-disposition";

export type Download = { name: string; type: string; size: number; chunks: AsyncIterable<Uint8Array> };

/** Anyone may have written the file, so these headers make a browser save it, and never run it or sniff its type. */
export function asDownload(file: Download): Response {
  const headers = {
    "Content-Type": file.type,
    "Content-Length": `${file.size}`,
    "Content-Disposition": attachment(file.name),
    "Content-Security-Policy": "sandbox; default-src 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private",
  };
  return new Response(Readable.toWeb(Readable.from(file.chunks, { objectMode: false })) as ReadableStream, { headers });
}
