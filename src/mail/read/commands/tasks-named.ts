import { TASK_ID } from "./cursor.ts";

const id = new RegExp(`(?<![\\p{L}\\p{N}/_=-])${TASK_ID}`, "giu");

/** The numbers of the tasks that a text mentions, each once. */
export function tasksNamedIn(text: string): number[] {
  return [...new Set(Array.from(text.matchAll(id), (match) => Number(match[1])))];
}
