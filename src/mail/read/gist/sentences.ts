// Splits a reply into sentences and finds its questions, mostly by punctuation, which works in any language.

/** Only this much of each end of a reply is read. The ends show what it is, and any size then costs the same. */
const END_LENGTH = 1000;

const link = /https?:\/\/\S+/g;
const fenced = /^ ?```[\s\S]*?^ ?```/gm;
const quoted = /^>+ .*|"[^"\n]{1,400}"|“[^”\n]{1,400}”/g;

/** The text's two ends, with links, code and quotations replaced, since their punctuation is not the writer's own. */
export function ownWords(text: string): string {
  const ends = text.length > 2 * END_LENGTH ? `${text.slice(0, END_LENGTH)}\n\n${text.slice(-END_LENGTH)}` : text;
  return ends.replace(link, "link").replace(fenced, "code.").replace(quoted, "quote");
}

/** A single line break may be a client's wrapping, so it ends a sentence only before a list item. */
export function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[.!?؟][*_)]{0,2})\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*(?:[-*•]|\d{1,2}[.)])\s)/u)
    .map((sentence) => sentence.replaceAll("\n", " ").trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

export function isQuestion(sentence: string): boolean {
  return /[?？؟]/.test(sentence);
}

/** A reason or a sign-off may follow a closing question, so this many of the last sentences are searched. */
const CLOSING_SENTENCES = 4;

export function closingQuestions(text: string): string[] {
  return sentencesOf(text).slice(-CLOSING_SENTENCES).filter(isQuestion);
}

export function endsInQuestion(text: string): boolean {
  return closingQuestions(ownWords(text)).length > 0;
}

/** With a colon after its word, or as a status line or a run report, a command was meant as one. */
export function isWrittenAsCommand(text: string): boolean {
  return /^\W{0,6}(?:(?:done|approved?|deny|denied|close|cancel)[*_]{0,2} ?:|hand-?off\b|status\b(?!\W{1,6}in progress))/im.test(
    ownWords(text),
  );
}

/** The first four letters of each longer word, which is enough to tell whether two texts speak of one thing. */
export function stemsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/(?<!\p{L})\p{L}{4}(?=\p{L})/gu));
}
