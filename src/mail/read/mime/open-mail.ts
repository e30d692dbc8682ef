// Opens a raw mail: its headers, body, files and attached messages.

import type { AddressObject, EmailAddress } from "mailparser";
import { limits, units } from "../../../limits.ts";
import type { Header, OverLimit } from "../reading.ts";
import { withoutArmour } from "./armour.ts";
import { type Body, findBody } from "./body.ts";
import type { MimeFile } from "./decode-part.ts";
import { type Budget, LimitPassed, splitMime } from "./split-mime.ts";

/** A mail with its encodings undone and its attached messages opened. */
export type Mail = {
  headers: Header[];
  /** Every address of the first From header. */
  from: NamedAddress[];
  to: string[];
  cc: string[];
  subject: string;
  date: Date | null;
  body: Body;
  /** The attached messages are among these too. */
  files: MimeFile[];
  attached: Mail[];
};

export type NamedAddress = { name: string; address: string };

export async function openMail(raw: Uint8Array): Promise<Mail | OverLimit> {
  if (raw.byteLength > limits.mailBytes) return { overLimit: `A mail may be ${limits.mailBytes / units.MB} MB.` };
  try {
    return await open(raw, { parts: 0, attached: 0, plain: 0, html: 0 }, 0);
  } catch (error) {
    if (error instanceof LimitPassed) return { overLimit: error.message };
    throw error;
  }
}

export function isAttachedMessage(file: MimeFile): boolean {
  return file.type === "message/rfc822" || file.type === "message/global" || /\.eml$/i.test(file.name);
}

export function headerOf(mail: Pick<Mail, "headers">, name: string): string {
  return mail.headers.find((header) => header.name === name)?.value ?? "";
}

async function open(raw: Uint8Array, budget: Budget, depth: number): Promise<Mail> {
  const mime = await splitMime(withoutByteOrderMark(raw), budget, depth);
  const headers = mime.headerLines.filter(({ key }) => key).map(unfold);
  const attached: Mail[] = [];
  for (const file of mime.files.filter(isAttachedMessage)) {
    budget.attached += file.bytes.length;
    if (budget.attached > limits.attachedBytes) {
      throw new LimitPassed(
        `Attached messages may come to ${limits.attachedBytes / units.MB} MB, counted at each depth.`,
      );
    }
    attached.push(await open(file.bytes, budget, file.depth + 1));
  }
  const { body, files } = withoutArmour(findBody(mime, raw));
  const date = new Date(headerOf({ headers }, "date").slice(0, 100));
  return {
    headers,
    from: mailboxes(mime.from ? [mime.from] : []),
    to: mailboxes(mime.to).map(({ address }) => address),
    cc: mailboxes(mime.cc).map(({ address }) => address),
    subject: oneLine(mime.subject),
    date: Number.isNaN(date.getTime()) ? null : date,
    body,
    files: [...mime.files, ...files],
    attached,
  };
}

/** Windows editors put a byte order mark before a saved mail, where it would spoil the first header's name. */
function withoutByteOrderMark(raw: Uint8Array): Uint8Array {
  return raw[0] === 0xef && raw[1] === 0xbb && raw[2] === 0xbf ? raw.subarray(3) : raw;
}

function unfold({ key, line }: { key: string; line: string }): Header {
  const value = line.slice(line.indexOf(":") + 1).replace(/[\r\n\0]/g, "");
  // RFC 6532: raw headers are UTF-8. The parser hands them over as one character a byte.
  const decoded = /[\x80-\xff]/.test(value) ? Buffer.from(value, "latin1").toString() : value;
  return { name: key.replaceAll("\0", ""), value: decoded.trim() };
}

function mailboxes(headers: AddressObject[]): NamedAddress[] {
  return headers
    .flatMap((header) => header.value)
    .flatMap((entry: EmailAddress) => entry.group ?? [entry])
    .map(({ name, address }) => ({ name: oneLine(name ?? ""), address: (address ?? "").toLowerCase() }))
    .filter(({ address }) => address.includes("@") && !/\p{Cc}/u.test(address));
}

function oneLine(text: string): string {
  return text
    .replaceAll("\0", "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
