// What the rest of a sentence does to the command word that opens it. "Done, but one test fails" asks for a review,
// and "Done once legal agrees" is no command at all.

import type { CommandName } from "./command-words.ts";
import { EMOJI, SPACE, wordFrom } from "./patterns.ts";

/** These make a `done` a `review`, and any other command a note. */
const HEDGE = wordFrom(`but, except, if, only if, though, although, however, apart from, aside from, other than,
  with concerns, with caveats, with one caveat, with the exception`);

/** These put the command in the future or take it back, so that even `done` is only a note. */
const CONDITION =
  wordFrom(`unless, once, when, as soon as, as long as, so long as, provided, providing, assuming, subject to,
  only after, only once, only when, or, not yet, not quite, not really, almost, nearly, mostly, partly, partially, so far,
  sort of, kind of, maybe, probably, i think, for example, for instance`);

/** These leave part of the work undone. "Blocked, pending legal" is still blocked. */
const SHORTFALL = wordFrom("pending, awaiting, minus, save for, barring, excluding, all but, just need, still need");

/** These put off a command. They count only for one that cannot be taken back, so "Done, after three tries" is done. */
const DEFERRAL = wordFrom(
  "pending, awaiting, after, upon, contingent, conditional, conditionally, on condition, in principle",
);

/** After a task id these show a sentence about the task: "Review T-42 before Friday", "Finished T-42 is on top". */
const ABOUT = wordFrom("is, was, are, has, will, would, should, can, tomorrow, later, next, yet, part, step");
const INSTRUCTION = wordFrom(
  "before, after, until, with, without, for, from, to, by, as, at, in, on, off, out, over, first, and",
);

const lead = `^[${SPACE}${EMOJI}*_\`,;(—–…，、-]*(?:\\.{2,4}\\s*)?`;
const hedgeNext = new RegExp(`${lead}${HEDGE}`, "iu");
const conditionNext = new RegExp(`${lead}${CONDITION}`, "iu");
const shortfallNext = new RegExp(`${lead}${SHORTFALL}`, "iu");
const deferralNext = new RegExp(`${lead}${DEFERRAL}`, "iu");
const aboutNext = new RegExp(`^\\s*${ABOUT}`, "iu");
const instructionNext = new RegExp(`^\\s*${INSTRUCTION}`, "iu");
const reviewNext = new RegExp(
  `${lead}(?:and )?${wordFrom("ready for review, ready for your review, needs review, please review")}`,
  "iu",
);
const contrast = /\b(?:but|except)\b/i;
const proviso = /\b(?:but|except|if|unless|as long as|provided)\b/i;
// These fill in a form and deny the word before them: "Done: no", "Complete: 40%".
const denial = /^[*_\s]{0,4}[:：][*_\s]{0,4}(?:no|not yet|in progress|pending|false|n\/a|\d{1,2} ?%)[*_.\s]*$/i;
// "Blocked: none" and "Changes: nothing." say that there are none.
const nothing = /^[*_\s]{0,4}[:：][*_\s]{0,4}(?:none|nothing)[*_]{0,2}(?:[.!]|\s*$)/i;
const partial = /^[*_\s]{0,4}\((?:partial|in part)\)/i;
const offerOfHelp = /\b(?:let me know|lmk|tell me|ping me|shout|reach out|nothing but)\b/i;
const sentenceEnd = /[?？]|(?<!\.)[.!](?![.!?\p{L}\p{N}])|[:：](?!\d|\/\/)|[。！]/u;
const link = /https?:\/\/\S*[^\s.,!?]/g;
const aside = /[—–(;]|\s-\s|,\s(?:can you|could you|would you|shall i|should i|want me|which|where)\b/i;

const formLabels: CommandName[] = ["done", "review", "blocked", "approve", "changes"];
const troubles: CommandName[] = ["blocked", "changes", "ask"];

/** These cannot be taken back, so a proviso anywhere in their sentence counts. */
const final: CommandName[] = ["approve", "cancel", "close"];

/**
 * What a command comes to, given the text `after` it: itself, `review` for a hedged `done`, or null for no command.
 * `runsOn` says that no punctuation follows the command word.
 */
export function weigh<Name extends CommandName>(name: Name, after: string, runsOn: boolean): Name | "review" | null {
  if ((formLabels.includes(name) && denial.test(after)) || (troubles.includes(name) && nothing.test(after)))
    return null;
  if (partial.test(after)) return null;
  const text = after.replace(link, "link");
  const end = sentenceEnd.exec(text);
  const sentence = text.slice(0, end?.index);
  const isQuestion = end?.[0] === "?" || end?.[0] === "？";
  // "Stuck - which account?" states and then asks. "Finished, Grok?" only asks.
  if (isQuestion && !aside.test(sentence)) return null;
  if (conditionNext.test(sentence)) return null;
  if (runsOn && aboutNext.test(sentence)) return null;
  if (runsOn && name !== "done" && name !== "blocked" && instructionNext.test(sentence)) return null;

  const claim = sentence.slice(0, offerOfHelp.exec(sentence)?.index);
  if (name === "done")
    return [hedgeNext, shortfallNext, reviewNext, contrast].some((hedge) => hedge.test(claim)) ? "review" : name;
  if (hedgeNext.test(claim) || (runsOn && contrast.test(claim))) return null;
  return final.includes(name) && (proviso.test(claim) || deferralNext.test(claim)) ? null : name;
}
