// Recognises reports that need no action: read receipts, emoji reactions, and abuse, TLS and DMARC reports.

import type { Parts } from "../parts.ts";
import { returnedParts, textOf } from "./returned-mail.ts";
import { header, reportType, type Signs } from "./signs.ts";
import { plain, wording } from "./wording.ts";

/** Read receipts (RFC 8098), abuse reports (RFC 5965) and TLS reports (RFC 8460). */
const reportTypes = ["disposition-notification", "feedback-report", "tlsrpt"];
const reportPart = /^message\/(?:global-)?(?:disposition-notification|feedback-report)$/;
const GMAIL_REACTION = "text/vnd.google.email-reaction+json";

/** Outlook.com's complaints are not in the standard form: they mark the returned mail instead. */
const complaintMark = /^x-hmxmroriginalrecipient:/im;
const receiptText =
  /^(?:your message .{0,600}(?:was read on|was deleted without being read)|this is a (?:return |read )?receipt for)/;
const dmarcSubject = /^report domain: \S+ submitter: /;

export function isReport(parts: Parts, signs: Signs, hasCommand: boolean): boolean {
  const type = reportType(parts);
  if (reportTypes.includes(type ?? "") || isReaction(parts)) return true;
  if (hasCommand) return false;

  // A person's forward of a report has the report's parts too, so they do not count under a person's "Fwd:" or "Re:".
  const byMachine = signs.marked || signs.noReturn || signs.role || type !== null;
  if ((byMachine || !signs.prefixed) && parts.attachments.some((part) => reportPart.test(part.type))) return true;
  const { subject } = signs;
  if (wording.receiptSubject.test(subject) && (byMachine || receiptText.test(plain(parts.body)))) return true;
  if (dmarcSubject.test(subject)) return true;
  return !signs.prefixed && returnedParts(parts).some((part) => complaintMark.test(textOf(part)));
}

function isReaction(parts: Parts): boolean {
  if (parts.attachments.some(({ type }) => type === GMAIL_REACTION)) return true;
  if (header(parts, "content-type")?.toLowerCase().startsWith(GMAIL_REACTION)) return true;
  // RFC 9078 §2 marks a reaction by its Content-Disposition.
  if (/^reaction\b/i.test(header(parts, "content-disposition") ?? "")) return true;

  // Outside its own clients Outlook sends only text: "[like] Sam Lee reacted to your message:".
  const [first = "", second = ""] = parts.body.trimStart().slice(0, 400).split(/\n\s*/, 2).map(plain);
  const icon = /^(?:\[[^\]]{1,200}\]|\p{Extended_Pictographic}|(?:like|heart|celebrate|laugh|surprised|sad)\b)/u.exec(
    first,
  );
  if (!icon) return first.endsWith(":") && /^(?:$|_{5}|from:)/.test(second) && wording.reacted.test(first);
  return [first, `${first} ${second}`].some((line) =>
    wording.reacted.test(line.slice(icon[0].length).replaceAll(". ", " ")),
  );
}
