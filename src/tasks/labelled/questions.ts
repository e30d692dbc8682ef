// Reads and writes a run report's open questions. Each may have two further parts: a recommendation and a default.

import type { Report } from "../report.ts";

type Question = NonNullable<Report["openQuestions"]>[number];

// A backslash before the colon ("Default\:") escapes words that would otherwise be read as the start of a part.
const name = "(?<name>recommend(?:ation|ed)?|default(?:\\s{1,9}if\\s{1,9}no\\s{1,9}answer)?)";
const part = new RegExp(
  [
    "(?:(?<=(?:^|\\n)[ \\t]{0,8})(?:[-*•] )?|(?<=[.?!;)] {1,2})|(?<= )(?:[—–]|--?) |(?<midSentence>(?<= )))",
    `[*_]{0,2}${name}[*_]{0,2}`,
    "(?<escapes>\\\\*):(?:[*_]{1,2}(?=\\s))?",
  ].join(""),
  "gi",
);

/**
 * Where each part starts. In mid-sentence it needs a capital, so "Which is the default: A or B?" stays one question.
 */
function partsIn(text: string): RegExpExecArray[] {
  const marks = [...text.matchAll(part)];
  return marks.filter(({ groups }) => groups?.midSentence === undefined || /^[RD]/.test(groups.name ?? ""));
}

export function questionsOf(items: string[]): Question[] {
  const questions: Question[] = [];
  for (const item of items) {
    const marks = partsIn(item).filter((mark) => !mark.groups?.escapes);
    const asked = unescaped(item.slice(0, marks[0]?.index));
    // A "Recommend:" line that is not indented still belongs to the question above it.
    const question = asked ? { question: asked } : questions.pop();
    questions.push(question ? withParts(question, item, marks) : { question: unescaped(item) });
  }
  return questions;
}

function withParts(question: Question, item: string, marks: RegExpExecArray[]): Question {
  const whole = { ...question };
  for (const [index, mark] of marks.entries()) {
    const field = /^r/i.test(mark.groups?.name ?? "") ? "recommendation" : "default";
    const text = unescaped(item.slice(mark.index + mark[0].length, marks[index + 1]?.index));
    if (text) whole[field] = whole[field] ? `${whole[field]}\n${text}` : text;
  }
  return whole;
}

export function questionText({ question, recommendation, default: fallback }: Question): string {
  const beforeRecommendation = question.endsWith("?") ? " " : "\n";
  return [
    escaped(question),
    recommendation ? `${beforeRecommendation}Recommend: ${escaped(recommendation)}` : "",
    fallback ? `\nDefault if no answer: ${escaped(fallback)}` : "",
  ].join("");
}

function escaped(text: string): string {
  return text.replace(part, (mark) => mark.replace(":", "\\:"));
}

function unescaped(text: string): string {
  return text.trim().replace(part, (mark) => mark.replace("\\:", ":"));
}
