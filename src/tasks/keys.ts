// A key proves that a reply comes from the member we mailed. Anyone who reads one could answer as that member,
// so keys are masked in all that is stored, shown or logged.

import { TASK_ID } from "./task-id.ts";

/** `k` and 20 base32 characters (RFC 4648 §6), in any letter case, since clients lower-case addresses. */
export const KEY_SOURCE = "k[a-z2-7]{20}";

// In a mailto link the character before a key may be percent-encoded.
const key = new RegExp(`k(?<=(?:^|[^a-z0-9]|%[0-9a-f]{2})k)${KEY_SOURCE.slice(1)}(?![a-z0-9])`, "gi");
const keyAfterTaskId = new RegExp(`\\.(?<=${TASK_ID}\\.)${KEY_SOURCE}(?:\\.${KEY_SOURCE})*(?![a-z0-9])`, "gi");
const endsInTaskId = new RegExp(`${TASK_ID}\\.$`, "i");

/** Every distinct key-shaped word in the text, in lower case. */
export function findKeys(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(key), (match) => match[0].toLowerCase()))];
}

/** Every key that we issue has a digit after its `k`, so no word of a language has that shape. */
export function couldBeIssued(word: string): boolean {
  return /\d/.test(word.charAt(1));
}

type IsKey = (word: string) => boolean;

/** `T-42.k…` becomes `T-42`. */
export function withoutKeysOfIds(text: string, isKey: IsKey = couldBeIssued): string {
  return text.replace(keyAfterTaskId, (joined) =>
    joined
      .toLowerCase()
      .split(".")
      .some((word) => isKey(word))
      ? ""
      : joined,
  );
}

/** Masks the keys that stand alone. One that is joined to a task's id is left, since it still says which card is meant. */
export function withoutLoneKeys(text: string, isKey: IsKey): string {
  return text.replace(key, (word, at: number) =>
    isKey(word.toLowerCase()) && !endsInTaskId.test(text.slice(Math.max(0, at - 20), at)) ? "[key]" : word,
  );
}

/** With no `isKey`, it masks whatever could be a key. That suits a log or a screen, but not a member's words. */
export function withoutKeys(text: string, isKey: IsKey = couldBeIssued): string {
  return withoutLoneKeys(withoutKeysOfIds(text, isKey), isKey);
}
