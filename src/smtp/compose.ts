// Turns a letter into MIME. This is the one place that reaches into nodemailer, whose version is therefore pinned.
// test/smtp/compose.test.ts fails if the bytes ever differ from those of nodemailer's own `build()`.

import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import * as base64 from "nodemailer/lib/base64";
import { encodeWord } from "nodemailer/lib/mime-funcs";
import MimeNode from "nodemailer/lib/mime-node";
import * as qp from "nodemailer/lib/qp";
import type { Letter } from "../gateway/ports.ts";

/** The bytes that are encoded at a time: a whole number of lines of base64, each of which holds 57 bytes. */
const SLICE = 57 * 1024;

class Message extends MimeNode {
  /**
   * nodemailer folds a long id onto its own line, and simple clients then take the space as part of it, so unfold it.
   */
  override buildHeaders(): string {
    return super.buildHeaders().replace(/^(Message-ID|In-Reply-To|References):\r\n /gm, "$1: ");
  }
}

/** The letter as MIME. Text comes first, because simple agents read the first part that they find. */
export function compose(letter: Letter): Buffer | Readable {
  const hasFiles = letter.files.length > 0;
  const message = new Message(hasFiles ? "multipart/mixed" : "multipart/alternative", { textEncoding: "Q" });
  // Addresses go as objects: in a string, a comma would add a recipient.
  message.setHeader(letter.headers).setHeader({
    From: letter.from,
    To: { address: letter.to },
    ...(letter.replyTo && { "Reply-To": { address: letter.replyTo } }),
    Subject: exactly(letter.subject),
    Date: letter.date,
    "Message-ID": letter.messageId,
    ...(letter.inReplyTo && { "In-Reply-To": letter.inReplyTo }),
    ...(letter.references.length > 0 && { References: letter.references }),
  });

  // Structured Email (draft-ietf-sml-structured-email) makes the JSON-LD one of the alternatives.
  // RFC 2046 §5.1.4: clients prefer the last of them, so that one is the HTML.
  const body = hasFiles ? message.createChild("multipart/alternative") : message;
  body.createChild("text/plain; charset=utf-8").setContent(letter.text);
  body.createChild("application/ld+json").setHeader("Content-Purpose", "Machine-readable").setContent(letter.jsonLd);
  body.createChild("text/html; charset=utf-8").setContent(letter.html);

  const files = new Map<MimeNode, Bytes>();
  for (const { name, type, bytes } of letter.files) {
    const looksEncoded = name.includes("=?");
    const disposition = looksEncoded
      ? { prepared: true, foldLines: true, value: `attachment; ${encodedName(name)}` }
      : "attachment";
    const part = message.createChild(attachmentType(type), { filename: looksEncoded ? undefined : name });
    // Any encoding but base64 would let the line ends of a text file be changed on the way.
    files.set(part.setHeader({ "Content-Disposition": disposition, "Content-Transfer-Encoding": "base64" }), bytes);
  }

  const pieces = written(message, files);
  if (!hasFiles) return Buffer.from([...pieces].join(""));
  async function* withFiles(): AsyncGenerator<string> {
    for (const piece of pieces) {
      if (typeof piece === "string") yield piece;
      else yield* inBase64(piece);
    }
  }
  return Readable.from(withFiles(), { objectMode: false });
}

type Bytes = Letter["files"][number]["bytes"];

/** A recipient would decode text that looks like an RFC 2047 word, so such text is itself encoded (RFC 2047 §7). */
function exactly(subject: string): string | { prepared: true; foldLines: true; value: string } {
  return subject.includes("=?") ? { prepared: true, foldLines: true, value: encodeWord(subject, "B", 52) } : subject;
}

/** The same for a file's name, with every byte escaped (RFC 2231 §4). */
function encodedName(name: string): string {
  const sections = name.match(/.{1,6}/gsu) ?? [];
  const escaped = (text: string): string => Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
  return sections.map((text, at) => `filename*${at}*=${at === 0 ? "utf-8''" : ""}${escaped(text)}`).join("; ");
}

/** What `node.build()` gives, without its dozen streams, which cost more than the encoding does. A file is left as it is. */
function* written(node: MimeNode, files: Map<MimeNode, Bytes>): Generator<string | Bytes> {
  // This also settles the boundary and the transfer encoding.
  yield `${node.buildHeaders()}\r\n\r\n`;
  if (!node.multipart) return yield files.get(node) ?? encoded(node);
  for (const child of node.childNodes) {
    yield `--${node.boundary}\r\n`;
    yield* written(child, files);
    yield "\r\n";
  }
  yield `--${node.boundary}--\r\n`;
}

function encoded(node: MimeNode): string {
  const content = node.content as string;
  const encoding = node.getHeader("Content-Transfer-Encoding");
  if (encoding === "base64") return base64.wrap(base64.encode(Buffer.from(content)));
  return (encoding === "quoted-printable" ? qp.wrap(qp.encode(content)) : content).replace(/\r?\n/g, "\r\n");
}

async function* inBase64(bytes: Bytes): AsyncGenerator<string> {
  let rest = Buffer.alloc(0);
  let lineBreak = "";
  for await (const piece of bytes instanceof Uint8Array ? [bytes] : bytes) {
    for (rest = Buffer.concat([rest, piece]); rest.length >= SLICE; rest = rest.subarray(SLICE)) {
      yield lineBreak + base64.wrap(base64.encode(rest.subarray(0, SLICE)));
      lineBreak = "\r\n";
      // Encoding 15 MB in one go would hold up every request.
      await setImmediate();
    }
  }
  if (rest.length > 0) yield lineBreak + base64.wrap(base64.encode(rest));
}

/** RFC 2045 §6.4 forbids base64 for message and multipart types, so such a file travels as plain bytes. */
function attachmentType(type: string): string {
  return /^(?!message\/|multipart\/)[\w.+-]+\/[\w.+-]+(;[ -~]*)?$/i.test(type) ? type : "application/octet-stream";
}
