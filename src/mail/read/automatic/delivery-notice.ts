// Recognises a mail server's notice that a mail has bounced, is delayed or was delivered.

import { TASK_ID } from "../../../tasks/task-id.ts";
import type { Parts } from "../parts.ts";
import type { DeliveryNotice } from "../reading.ts";
import { type Outcome, statusPart, worstStatus } from "./delivery-status.ts";
import { noticeDetails } from "./notice-details.ts";
import { noticeLines, returnedParts } from "./returned-mail.ts";
import { header, reportType, type Signs } from "./signs.ts";
import { plain, wording } from "./wording.ts";

const taskTag = new RegExp(`\\[${TASK_ID}`);

const gaveUp =
  /permanent(?:ly)? (?:fatal )?(?:error|failure)|failed permanently|given up|giving up|will not be retried|no further attempts/;
const arrived =
  /successfully (?:delivered|relayed)|delivered successfully|has been delivered|notification \((?:success|relay)\)/;

/** Reads a mail server's notice about a delivery, standard or not. Null for any other mail. */
export function readDeliveryNotice(
  parts: Parts,
  signs: Signs,
  hasCommand: boolean,
): { outcome: Outcome; details: DeliveryNotice } | null {
  const fields = statusPart(parts);
  const isStandard = reportType(parts) === "delivery-status" || (reportType(parts) !== null && fields !== undefined);
  const fromServer = isStandard || signs.daemon;
  if (!fromServer && !signs.role && !signs.noReturn && !signs.marked && signs.prefixed) return null;

  const lines = noticeLines(parts);
  const text = plain(lines.join("\n"));
  const subject = ownSubject(signs.subject);
  const status = worstStatus(fields ?? "") ?? worstStatus(lines.join("\n"));
  const evidence = {
    subject: !signs.prefixed && (wording.failed.test(subject) || wording.delayed.test(subject)),
    text:
      wording.failed.test(text) || wording.delayed.test(text) || Boolean(status?.outcome && status.addresses.trim()),
    fields: fields !== undefined || header(parts, "x-failed-recipients") !== undefined,
    returned: returnedParts(parts).length > 0,
  };
  if (!fromServer && (hasCommand || !isNotice(signs, evidence))) return null;
  return { outcome: status?.outcome ?? outcomeInWords(subject, text), details: noticeDetails(parts, lines, status) };
}

/**
 * A bounce moves a task, but people and agents also paste, forward and discuss bounces. So the less the sender looks
 * like a server, the more signs of a notice the mail must have.
 */
function isNotice(signs: Signs, has: Record<"subject" | "text" | "fields" | "returned", boolean>): boolean {
  if (signs.noReturn) return has.subject || has.fields || (has.text && (signs.role || has.returned || !signs.prefixed));
  if (signs.prefixed) return signs.role && has.fields;
  if (signs.role) return has.subject || has.fields || (has.text && (has.returned || signs.marked || !signs.threaded));
  return has.subject && (has.fields || (signs.marked && has.text));
}

/** The server's part of the subject. A notice repeats our subject, which may say anything, so that part is cut off. */
function ownSubject(subject: string): string {
  return subject.split(taskTag, 1)[0] ?? "";
}

function outcomeInWords(subject: string, text: string): Outcome {
  const [label = ""] = subject.split(":", 1);
  if (wording.delayed.test(label) || /^warning\b/.test(label)) return "delay";
  if (gaveUp.test(text)) return "bounce";
  if (wording.delayed.test(text)) return "delay";
  const all = `${subject} ${text}`;
  return arrived.test(all) && !wording.failed.test(all) ? "report" : "bounce";
}
