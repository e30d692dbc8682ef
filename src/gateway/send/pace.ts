// Holds sending to a rate. The count is in the database, so a restart does not reset it and all instances share it.

import type { Rate } from "../../limits.ts";
import type { Tx } from "../../store/tx.ts";

const FACT = "recent sends";
/** Sends are counted in slots, so that the record stays small at any rate. A mail waits at most one slot too long. */
const SLOTS = 100;

/** The number of mails sent in each slot, by the time at which the slot ends. */
type Sends = Map<number, number>;

/** How many mails may go now. */
export async function room(tx: Tx, rate: Rate | undefined, now: Date): Promise<number> {
  if (!rate) return Infinity;
  // Sends that are dated in the future were counted by a clock that has since been put back. They happened, so they count
  // from now. Left as they are, they would stop all mail until that future has come.
  const slot = rate.span / SLOTS;
  for (const [end, mails] of await recent(tx, rate, now)) {
    if (end <= now.getTime() + 2 * slot) continue;
    await addToSlot(tx, rate, now, end, -mails);
    await countSends(tx, rate, now, mails);
  }
  return rate.count - total(await recent(tx, rate, now));
}

/** `due`, or the first time after it at which a mail may go. */
export async function whenRoom(tx: Tx, rate: Rate | undefined, now: Date, due: Date | null): Promise<Date | null> {
  if (!rate || !due) return due;
  const sends = await recent(tx, rate, now);
  let used = total(sends);
  let at = due.getTime();
  for (const [end, mails] of [...sends].sort(([a], [b]) => a - b)) {
    if (used < rate.count) break;
    used -= mails;
    at = Math.max(at, end + rate.span);
  }
  return new Date(at);
}

/** A negative number takes back mails that were counted for that same time. */
export async function countSends(tx: Tx, rate: Rate | undefined, at: Date, mails: number): Promise<void> {
  if (!rate || mails === 0) return;
  const slot = rate.span / SLOTS;
  await addToSlot(tx, rate, at, Math.ceil(at.getTime() / slot) * slot, mails);
}

async function addToSlot(tx: Tx, rate: Rate, now: Date, end: number, mails: number): Promise<void> {
  const sends = await recent(tx, rate, now);
  sends.set(end, (sends.get(end) ?? 0) + mails);
  await tx.facts.set(FACT, JSON.stringify([...sends].filter(([, count]) => count > 0)));
}

async function recent(tx: Tx, rate: Rate, now: Date): Promise<Sends> {
  const all: [number, number][] = JSON.parse((await tx.facts.find(FACT)) ?? "[]");
  return new Map(all.filter(([end]) => end + rate.span > now.getTime()));
}

function total(sends: Sends): number {
  return [...sends.values()].reduce((sum, mails) => sum + mails, 0);
}
