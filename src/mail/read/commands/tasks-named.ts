import { TASK_ID } from "./cursor.ts";

const id = new RegExp(
  `(\\b(?:not|instead of|rather than)(?: (?:for|about|task))? [*_\`]{0,2}|n['’]t (?:for |about )?)?(?<![\\p{L}\\p{N}/_=-])${TASK_ID}`,
  "giu",
);

/** The numbers of the tasks that a text mentions, each once. `denied` are those in "not T-4". */
export function tasksNamedIn(text: string): { named: number[]; denied: number[] } {
  const [named, denied] = [new Set<number>(), new Set<number>()];
  for (const [, not, digits] of text.matchAll(id)) (not ? denied : named).add(Number(digits));
  return { named: [...named], denied: [...denied] };
}

/** "Sorry, that was for T-4" has room for no more than that. */
const MOST_WORDS = 12;

export function onlyNamesTask(text: string): boolean {
  const rest = text.replace(id, "");
  return (
    rest.split(/\s+/, MOST_WORDS + 1).length <= MOST_WORDS && !/\b(?:not|but|yet|still|wait)\b|n['’]t\b|\?/i.test(rest)
  );
}
