// Turns a letter into MIME. This is the one place that reaches into nodemailer, whose version is therefore pinned.
// test/smtp/compose.test.ts fails if the bytes ever differ from those of nodemailer's own `build()`.

import { setImmediate } from "node:timers/promises";
import * as base64 from "nodemailer/lib/base64";
import MimeNode from "nodemailer/lib/mime-node";
import * as qp from "nodemailer/lib/qp";
import type { Letter } from "../gateway/ports.ts";

/** The bytes that are encoded at a time: a whole number of lines of base64, each of which holds 57 bytes. */
const SLICE = 57 * 8192;

class Message extends MimeNode {
  /**
   * nodemailer folds a long id onto its own line, and simple clients then take the space as part of it, so unfold it.
   */
  override buildHeaders(): string {
    return super.buildHeaders().replace(/^(Message-ID|In-Reply-To|References):\r\n /gm, "$1: ");
  }
}

/** The letter as MIME. Text comes first, because simple agents read the first part that they find. */
export async function compose(letter: Letter): Promise<Buffer> {
  const hasFiles = letter.files.length > 0;
  const message = new Message(hasFiles ? "multipart/mixed" : "multipart/alternative", { textEncoding: "Q" });
  // Addresses go as objects: in a string, a comma would add a recipient.
  message.setHeader(letter.headers).setHeader({
    From: letter.from,
    To: { address: letter.to },
    ...(letter.replyTo && { "Reply-To": { address: letter.replyTo } }),
    Subject: letter.subject,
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

  for (const { name, type, bytes } of letter.files) {
    message
      .createChild(attachmentType(type), { filename: name })
      // Any encoding but base64 would let the line ends of a text file be changed on the way.
      .setHeader({ "Content-Disposition": "attachment", "Content-Transfer-Encoding": "base64" })
      .setContent(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  }
  const pieces: Buffer[] = [];
  let text = "";
  for (const piece of written(message)) {
    text += piece;
    if (text.length < SLICE) continue;
    pieces.push(Buffer.from(text));
    text = "";
    // Encoding 15 MB of files in one go would hold up every request.
    await setImmediate();
  }
  return Buffer.concat([...pieces, Buffer.from(text)]);
}

/** What `node.build()` gives, without its dozen streams, which cost more than the encoding does. */
function* written(node: MimeNode): Generator<string> {
  // This also settles the boundary and the transfer encoding.
  yield `${node.buildHeaders()}\r\n\r\n`;
  if (!node.multipart) return yield* encoded(node);
  for (const child of node.childNodes) {
    yield `--${node.boundary}\r\n`;
    yield* written(child);
    yield "\r\n";
  }
  yield `--${node.boundary}--\r\n`;
}

function* encoded(node: MimeNode): Generator<string> {
  const content = node.content as string | Buffer;
  const encoding = node.getHeader("Content-Transfer-Encoding");
  if (encoding !== "base64") {
    const text = encoding === "quoted-printable" ? qp.wrap(qp.encode(content)) : content.toString();
    return yield text.replace(/\r?\n/g, "\r\n");
  }
  const bytes = typeof content === "string" ? Buffer.from(content) : content;
  for (let at = 0; at < bytes.length; at += SLICE) {
    yield (at > 0 ? "\r\n" : "") + base64.wrap(base64.encode(bytes.subarray(at, at + SLICE)));
  }
}

/** RFC 2045 §6.4 forbids base64 for message and multipart types, so such a file travels as plain bytes. */
function attachmentType(type: string): string {
  return /^(?!message\/|multipart\/)[\w.+-]+\/[\w.+-]+(;[ -~]*)?$/i.test(type) ? type : "application/octet-stream";
}
