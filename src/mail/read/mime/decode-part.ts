// Decodes one MIME part into text or a file.

import type { Transform } from "node:stream";
import type { Attachment } from "../reading.ts";
import { fileName } from "./file-name.ts";
import type { MimeNode, Parser } from "./parser.ts";
import { guessCharset, isUnlabelled } from "./unlabelled-text.ts";

/** A part that is no multipart, with its body as it was sent. */
export type Part = { node: MimeNode; depth: number; body: Buffer[] };

export type MimeFile = Attachment & {
  contentId: string | null;
  inline: boolean;
  named: boolean;
  machineReadable: boolean;
  depth: number;
};

const BYTES = "application/octet-stream";

export async function textOf(part: Part, parser: Parser): Promise<string> {
  const { flowed, delSp, charset } = part.node.node;
  let bytes = await bytesOf(part);
  if (flowed) bytes = Buffer.from(parser.unflowed(bytes.toString("latin1"), delSp), "latin1");
  const foreign = foreignCharset(charset || "", bytes);
  if (foreign) bytes = await through(parser.decoderFor(foreign), [bytes]);
  return bytes.toString().replaceAll("\r\n", "\n");
}

export async function fileOf(part: Part, parser: Parser): Promise<MimeFile> {
  const { contentType, headers, node } = part.node;
  const given = (contentType === BYTES && node.filename ? parser.typeOfFile(node.filename) : contentType) || "";
  const type = /^[\w.+-]{1,100}\/[\w.+-]{1,100}$/.test(given) ? given : "";
  return {
    name: fileName(node.filename || "", type),
    type: type || BYTES,
    bytes: await bytesOf(part),
    contentId: headers.get("content-id")?.trim().replace(/^<|>$/g, "").trim() ?? null,
    inline: node.disposition !== "attachment",
    named: Boolean(node.filename),
    machineReadable: headers.has("content-purpose"),
    depth: part.depth,
  };
}

/** The charset to convert from, or null if the bytes can be read as UTF-8. */
function foreignCharset(label: string, bytes: Buffer): string | null {
  if (isUnlabelled(label)) return guessCharset(bytes);
  return /^(?:utf8|(?:us)?ascii)$/.test(label.toLowerCase().replace(/[^a-z0-9]+/g, "")) ? null : label;
}

function bytesOf({ node: { decoder, encoding }, body }: Part): Buffer | Promise<Buffer> {
  return decoder && encoding !== "binary" ? through(decoder, body) : Buffer.concat(body);
}

function through(stream: Transform, input: Buffer[]): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const output: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => output.push(chunk));
    stream.on("error", reject).on("end", () => resolve(Buffer.concat(output)));
    for (const chunk of input) stream.write(chunk);
    stream.end();
  });
}
