// The shape of one language's phrase table. All languages are tried at once, so a word that decides something is left
// out if it means something else in another language.

import type { AutomaticWords } from "./automatic-words.ts";
import type { ReplyWords } from "./reply-words.ts";

export type Language = ClientWords & {
  /** What members write in a reply with no command, such as "yes" or "looks good". */
  replies: ReplyWords;
  /** What machines write in away replies, bounces and receipts. */
  automatic?: Partial<AutomaticWords>;
};

/**
 * The words that mail clients write in one language. Each field is a list of plain phrases, not patterns, with `|`
 * between them. Letter case does not matter. Structure does most of the reading, so any field may be left out.
 */
export type ClientWords = {
  /** Subject prefixes, without the colon. */
  replyPrefix?: string;
  forwardPrefix?: string;
  /** An attribution line, "On <date>, <name> wrote:": what stands before the date, and the verb. */
  on?: string;
  wrote?: string;
  /** The line above an earlier mail, without its dashes or colon. */
  original?: string;
  forwarded?: string;
  /** The labels of a quoted header block. `to` takes the labels for copies too. */
  from?: string;
  to?: string;
  date?: string;
  /** Outlook's label for the date, which, unlike "Date", only a mail has. */
  sent?: string;
  subject?: string;
  /** A sign-off, alone on its line. */
  closing?: string;
  /** The labels of a signature's lines: "Phone", "Fax". Letters and hyphens only. */
  contact?: string;
  /** How a tagline says "sent from". It counts only beside a brand or a word for a device. */
  sentFrom?: string;
  device?: string;
  /** The verb of "Get Outlook for iOS". */
  getApp?: string;
  /** How a disclaimer opens, and the legal phrases of which it has at least two. */
  noticeOpening?: string;
  noticePhrase?: string;
  /** A server's banner: "Caution", "originated from outside", "do not click". */
  warning?: string;
  bannerOrigin?: string;
  bannerAdvice?: string;
};
