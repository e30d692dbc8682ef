// Separates a delivery notice's own words from the mail that it returns, and finds that mail's Message-ID.

import { OPENING } from "../../frame.ts";
import type { Parts } from "../parts.ts";
import type { Attachment } from "../reading.ts";
import { header } from "./signs.ts";

/** A notice and the headers of the mail that it returns fit in this, however large that mail is. */
const SCAN_LENGTH = 64 * 1024;
const MOST_IDS = 20;

const returnedType = /^(?:message\/(?:rfc822|global|partial)|text\/rfc822)(?:-headers)?$/;
const messageId = /^[> \t]{0,10}(?:x-)?(?:original-)?message-id:\s{0,20}<?([^\s<>]{3,500})/gim;
// Some notices recite To and Subject before they say what went wrong, so only these headers start the returned mail.
const returnedHeader = /^[> \t]{0,10}(?:received|return-path|dkim-signature|delivered-to|mime-version|x-received):/i;
const returnedHeading =
  /^[-=|*>\s]{0,40}(?:(?:the )?original (?:message|mail)(?: headers| follows)?|(?:below this line|this) is a copy of .{1,60}|(?:returned|unsent) (?:message|mail)(?: follows)?|message (?:headers?|text) follows?)[-=|*:.\s]{0,40}$/i;

export function textOf(attachment: Attachment): string {
  return new TextDecoder().decode(attachment.bytes.subarray(0, SCAN_LENGTH));
}

export function returnedParts(parts: Parts): Attachment[] {
  return parts.attachments.filter(({ type, name }) => returnedType.test(type) || name.endsWith(".eml"));
}

/** The server's own lines, without the copy of our mail, whose words could be taken for the server's. */
export function noticeLines(parts: Parts): string[] {
  const lines = parts.body
    .trimStart()
    .slice(0, SCAN_LENGTH)
    .split(/\r\n?|\n/);
  const end = lines.findIndex(
    (line, index) => index > 0 && (returnedHeader.test(line) || returnedHeading.test(line) || line.startsWith(OPENING)),
  );
  return lines.slice(0, end < 0 ? undefined : end).filter((line) => !/^\s{0,10}subject:/i.test(line));
}

export function returnedIds(parts: Parts): string[] {
  const original = header(parts, "x-original-message-id");
  const texts = [
    ...returnedParts(parts).map(
      (part) =>
        textOf(part)
          .trimStart()
          .split(/\n\r?\n/, 1)[0] ?? "",
    ),
    original ? `Message-ID: ${original}` : "",
    parts.body.slice(0, SCAN_LENGTH),
    ...parts.attachments.filter(({ type }) => /^text\/plain|delivery-status$/.test(type)).map(textOf),
  ];
  const ids = texts.flatMap((text) => Array.from(text.matchAll(messageId), (match) => `<${match[1]}>`));
  return [...new Set(ids)].slice(0, MOST_IDS);
}
