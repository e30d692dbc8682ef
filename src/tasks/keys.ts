// A key proves that a reply comes from the member we mailed. Anyone who reads one could answer as that member,
// so every text that is stored or logged passes through `withoutKeys`.

import { TASK_ID } from "./task-id.ts";

/** `k` and 20 base32 characters (RFC 4648 §6), in any letter case, since clients lower-case addresses. */
export const KEY_SOURCE = "k[a-z2-7]{20}";

// In a mailto link the character before a key may be percent-encoded.
const key = new RegExp(`k(?<=(?:^|[^a-z0-9]|%[0-9a-f]{2})k)${KEY_SOURCE.slice(1)}(?![a-z0-9])`, "gi");
const keyAfterTaskId = new RegExp(`\\.(?<=${TASK_ID}\\.)${KEY_SOURCE}(?![a-z0-9])`, "gi");

/** Every distinct key-shaped word in the text, in lower case. */
export function findKeys(text: string): string[] {
  return [...new Set(Array.from(text.matchAll(key), (match) => match[0].toLowerCase()))];
}

/**
 * Keys are issued with a digit and in one letter case. That tells them from words of the same length
 * ("Krankenversicherungen") and from the mixed-case ids in links, which must not be damaged.
 */
export function couldBeIssued(word: string): boolean {
  const tail = word.slice(1);
  return /\d/.test(tail) && (tail === tail.toLowerCase() || tail === tail.toUpperCase());
}

export function withoutKeys(text: string): string {
  return text.replace(keyAfterTaskId, "").replace(key, (word) => (couldBeIssued(word) ? "[key]" : word));
}
