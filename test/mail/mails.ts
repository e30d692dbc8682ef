// Builds raw mail part by part, and reads it.

import { readMail } from "../../src/mail/read/read-mail.ts";
import type { Reading } from "../../src/mail/read/reading.ts";

export const HEAD = "From: Grok <Grok@Example.com>\nTo: intray@example.com\nSubject: Re: [T-42] Cut the film\n";

export const plain = (text: string): string => `Content-Type: text/plain\n\n${text}\n`;
export const html = (text: string): string => `Content-Type: text/html\n\n${text}\n`;
export const attached = (mail: string): string => `Content-Type: message/rfc822\n\n${mail}\n`;
export const file = (headers: string, bytes: string | Buffer): string =>
  `${headers}\nContent-Transfer-Encoding: base64\n\n${Buffer.from(bytes).toString("base64")}\n`;
export const multipart = (kind: string, parts: string[], boundary = kind): string =>
  `Content-Type: multipart/${kind}; boundary=${boundary}\n\n${parts.map((part) => `--${boundary}\n${part}`).join("")}--${boundary}--\n`;
export const both = (text: string, markup: string): string => multipart("alternative", [plain(text), html(markup)]);

/** As much of a PNG as gives its size. */
export function png(width: number, height: number): Buffer {
  const bytes = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\0\0\0\0", "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

export const image = (name: string, width: number, height: number, disposition = "inline"): string =>
  file(
    `Content-Type: image/png\nContent-ID: <${name}>\nContent-Disposition: ${disposition}; filename=${name}`,
    png(width, height),
  );

export async function read(mail: string): Promise<Reading> {
  const reading = await readMail(Buffer.from(mail));
  if ("overLimit" in reading) throw new Error(reading.overLimit);
  return reading;
}
