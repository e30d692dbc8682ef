// Reads a subject: its title, and whether its prefix marks a reply or a forward.

import { taskTagIn } from "../../tasks/task-id.ts";
import type { Language } from "./languages/language.ts";
import { fold, languages, phrases } from "./languages/vocabulary.ts";

export type Subject = {
  /** Without `Re:`, `Fwd:` and their kin. */
  title: string;
  /** What the outermost prefix says. `either` is a prefix that languages disagree on. */
  says: "reply" | "forward" | "either" | "nothing";
  /** The outermost prefix, folded, and what follows it. */
  prefix: string;
  rest: string;
};

const replies = phrases("replyPrefix");
const forwards = phrases("forwardPrefix");

// "Re:", "RE[2]:", "Re^2:", "TR :", "回复："
const prefixShape = /^([\p{L}\p{M}][\p{L}\p{M} .]{0,20}?)(?: ?[[(^]\d{1,3}[\])]?)? ?[:：] ?/u;
const serverTag =
  /^(?:[[(]|\*{1,3} ?)(?:ext|extern|external|externe|external e?-?mail|external sender|spam)(?:[\])]| ?\*{1,3}):? ?/i;
const listTag = /^\[[^\]]{1,40}\] ?/;
const MOST_PREFIXES = 50;

export function readSubject(text: string): Subject {
  let title = text.replace(/^[\u200e\u200f\u202a-\u202e]+/, "");
  let outermost: Pick<Subject, "prefix" | "rest"> | undefined;
  // Pine and Alpine append their mark; Netscape and SquirrelMail bracket the whole subject.
  const appended = / \(fwd\)$/i.test(title);
  if (appended) title = title.slice(0, -" (fwd)".length);
  let tag = "";
  for (let count = 0; count < MOST_PREFIXES; count++) {
    title = title.replace(serverTag, "");
    if (/^\[fwd?:/i.test(title) && title.endsWith("]")) title = title.slice(1, -1);
    const ownTag = listTag.exec(title)?.[0] ?? "";
    const [whole, word] = prefixShape.exec(title.slice(ownTag.length)) ?? [];
    const prefix = fold(word ?? "");
    if (!whole || !(replies.has(prefix) || forwards.has(prefix))) break;
    tag ||= ownTag;
    title = title.slice(ownTag.length + whole.length);
    // "[T-42] Fwd: invoice" is a card's subject, whose title happens to keep a prefix.
    if (!namesTask(ownTag)) outermost ??= { prefix, rest: title };
  }
  if (!title.startsWith(tag)) title = tag + title;
  const { prefix, rest } = outermost ?? { prefix: appended ? "fwd" : "", rest: title };
  return { title: title.trim(), says: meaningOf(prefix), prefix, rest };
}

export function namesTask(subject: string): boolean {
  return taskTagIn(subject) !== undefined;
}

/** The languages in which this prefix marks a reply. `VS:` does in Finnish, and marks a forward in Danish. */
export function languagesReplyingWith(prefix: string): Language[] {
  return languages.filter((language) => phrases("replyPrefix", [language]).has(prefix));
}

function meaningOf(prefix: string): Subject["says"] {
  if (replies.has(prefix)) return forwards.has(prefix) ? "either" : "reply";
  return forwards.has(prefix) ? "forward" : "nothing";
}
