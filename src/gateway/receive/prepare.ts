// Everything about a mail that takes time, done before its transaction: parsing, DKIM, and writing its files.

import { limits, units } from "../../limits.ts";
import { providerResult } from "../../mail/read/provider-result.ts";
import type { Reading } from "../../mail/read/reading.ts";
import { headerBlock } from "../../rfc/header-block.ts";
import type { Pending } from "../../store/queries/inbox.ts";
import type { Roster } from "../../tasks/roster.ts";
import type { FileRef } from "../../tasks/task.ts";
import { type Upload, writeFiles } from "../files.ts";
import type { Gateway, Mailbox } from "../gateway.ts";
import type { Signature } from "../ports.ts";

export type Prepared = {
  mail: Pending;
  /** If the mail is over a limit, this is a reading of its headers alone. */
  reading: Reading;
  overLimit?: string;
  signature: Signature;
  dmarcFailed: boolean;
  /** Written, but kept only if the mail is applied. */
  files: FileRef[];
};

/** When the mail was written, by its sender's clock, in milliseconds. */
export function writtenAt({ reading, mail }: Prepared): number {
  return (reading.date ?? mail.arrivedAt).getTime();
}

const WHOLE_NOTE = "whole-note.txt";

export async function prepare(
  gateway: Gateway,
  mailbox: Mailbox,
  roster: Roster,
  mail: Pending,
  raw: Uint8Array,
): Promise<Prepared> {
  const tooBig = { overLimit: `A mail may be at most ${limits.mailBytes / units.MB} MB.` };
  const whole = mail.size > limits.mailBytes ? tooBig : await gateway.reader.read(raw);
  const reading = "overLimit" in whole ? await gateway.reader.read(headerBlock(raw)) : whole;
  if ("overLimit" in reading) throw new Error(reading.overLimit);

  const { from, headers, kind } = reading;
  const providerSays = from && mailbox.authservId ? providerResult(headers, mailbox.authservId, from) : "none";
  const unsigned: Signature = { result: "fail", why: "none was found" };
  const known = { mail, reading, dmarcFailed: providerSays === "dmarc_fail", signature: unsigned, files: [] };
  if ("overLimit" in whole) return { ...known, overLimit: whole.overLimit };
  // A stranger's mail is not obeyed, so it is not worth a DNS query or a second copy of its files.
  if (!from || !roster.byEmail(from) || (kind !== "message" && kind !== "auto_reply")) return known;

  const checkDkim = providerSays !== "pass" && !mail.vouchedBy && headers.some(({ name }) => name === "dkim-signature");
  const signature: Signature = checkDkim
    ? await gateway.reader.verify(raw, from)
    : providerSays === "pass"
      ? { result: "pass" }
      : unsigned;
  const files = await writeFiles(gateway, [...reading.files, ...wordsIn(reading).flatMap(overflow)]);
  return { ...known, reading: { ...reading, files: reading.files.map(withoutBytes) }, signature, files };
}

function wordsIn({ text, json }: Reading): string[] {
  return [text, ...json.map((part) => (part as { note?: unknown }).note)].filter((words) => typeof words === "string");
}

/** A note that is too long is cut, with the whole kept as a file. */
function overflow(text: string): Upload[] {
  return text.length > limits.noteLength ? [{ name: WHOLE_NOTE, type: "text/plain", bytes: Buffer.from(text) }] : [];
}

function withoutBytes(file: Reading["files"][number]): Reading["files"][number] {
  return { ...file, bytes: new Uint8Array() };
}
