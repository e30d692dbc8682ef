// Finds the tasks that a text mentions, and the one that it picks when asked "Which task?".

import { numberIn } from "../../../tasks/task-id.ts";
import { ownWords, sentencesOf, stemsOf } from "../gist/sentences.ts";
import { ID_AND_KEY } from "./scanner.ts";

const id = new RegExp(
  `(\\b(?:not|instead of|rather than)(?: (?:for|about|task))? [*_\`]{0,2}|n['’]t (?:for |about )?)?(?<![\\p{L}\\p{N}/_=-])${ID_AND_KEY}`,
  "giu",
);

/** The numbers of the tasks that a text mentions, each once. `denied` are those in "not T-4". */
export function tasksNamedIn(text: string): { named: number[]; denied: number[] } {
  const [named, denied] = [new Set<number>(), new Set<number>()];
  for (const [, not, found = ""] of text.matchAll(id)) (not ? denied : named).add(numberIn(found));
  return { named: [...named], denied: [...denied] };
}

/** Which of the tasks an answer to "Which task?" means: by its id, by ruling the other out, or by its title's words. */
export function taskChosen(text: string, among: { id: number; title: string }[]): number | undefined {
  const sentences = sentencesOf(ownWords(text));
  const { named, denied } = tasksNamedIn(sentences.find((sentence) => sentence.search(id) >= 0) ?? "");
  const said = stemsOf(sentences.join(" "));
  const left = among.filter((task) => !denied.includes(task.id));
  const fits = left.filter((task) => {
    if (named.length + denied.length > 0) return named.length === 0 || named.includes(task.id);
    return [...stemsOf(task.title)].some((stem) => said.has(stem));
  });
  return fits.length === 1 ? fits[0]?.id : undefined;
}

/** A reply that only names a task, such as "Sorry, that was for T-4", has at most this many words. */
const MOST_WORDS = 12;

export function onlyNamesTask(text: string): boolean {
  const rest = text.replace(id, "");
  return (
    rest !== text &&
    rest.split(/\s+/, MOST_WORDS + 1).length <= MOST_WORDS &&
    !/\b(?:not|but|yet|still|wait)\b|n['’]t\b|\?/i.test(rest)
  );
}
