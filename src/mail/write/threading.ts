// Gives an outgoing mail its Message-ID, In-Reply-To and References.

import { domainOf } from "../../rfc/address.ts";
import type { Letter } from "./letter.ts";
import type { Sheet } from "./sheet.ts";

/** The first mail of a thread and its latest few are enough for any client to join it. */
const RECENT = 5;

/** All mail about a task to one member is one thread, and each mail's key is in its own References too. */
export function threading(
  { mail, thread }: Sheet,
  address: string,
): Pick<Letter, "messageId" | "inReplyTo" | "references"> {
  const id = (key: string): string => `<${key}@${domainOf(address)}>`;
  // A relay may replace the Message-ID but leaves References alone, so this extra id brings the key back in a reply.
  const ref = (key: string): string => id(`${key}.ref`);
  const theirs = mail.inReplyTo?.messageId;
  const last = thread.at(-1);
  const inReplyTo = theirs && /^<[!-;=?-~]{1,250}>$/.test(theirs) && !theirs.includes("=?") ? theirs : last && id(last);
  const earlier = [...thread.slice(0, 1).flatMap((first) => [ref(first), id(first)]), ...thread.slice(-RECENT).map(id)];
  const references = [...new Set([...earlier, ref(mail.key)])].filter((one) => one !== inReplyTo);
  return { messageId: id(mail.key), inReplyTo, references: inReplyTo ? [...references, inReplyTo] : references };
}
