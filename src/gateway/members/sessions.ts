// A person's stay on the board. Only the hash of its secret is stored.

import { limits } from "../../limits.ts";
import { isPerson, type Member } from "../../tasks/member.ts";
import { type Refused, refuse } from "../../tasks/refusal.ts";
import type { Gateway } from "../gateway.ts";
import { type Scene, sceneOf } from "../scene.ts";
import { hashToken, newToken } from "../secrets.ts";

export type Session = { secret: string };

export function signInWithToken({ store, now }: Gateway, token: string): Promise<Session | Refused> {
  return store.transaction(async (tx) => {
    const member = await tx.members.withToken(hashToken(token));
    if (!member) return refuse("unauthorized", "This token belongs to no member. It may have been replaced.");
    if (!isPerson(member)) return refuse("forbidden", "This is an agent's token, and the board is for people.");
    return openSession(await sceneOf(tx, now(), "board"), member);
  });
}

export async function openSession({ tx, now }: Scene, member: Member): Promise<Session> {
  // In the shape of a token, which the log takes out of every line.
  const secret = newToken();
  const expiresAt = new Date(now.getTime() + limits.sessionLife);
  await tx.passes.add({ hash: hashToken(secret), kind: "session", member: member.id, expiresAt }, now);
  return { secret };
}

export async function personInSession({ store, now }: Gateway, secret: string): Promise<Member | undefined> {
  const member = await store.read((tx) => tx.passes.holder("session", hashToken(secret), now()));
  return member && maySignIn(member) ? member : undefined;
}

export function signOut({ store }: Gateway, secret: string): Promise<void> {
  return store.transaction((tx) => tx.passes.remove(hashToken(secret)));
}

export function maySignIn(member: Member): boolean {
  return isPerson(member) && !member.removed;
}
