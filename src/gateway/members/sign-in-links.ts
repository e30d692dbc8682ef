// One-time links to the board.

import { limits, units } from "../../limits.ts";
import type { Member } from "../../tasks/member.ts";
import { type Refused, refuse } from "../../tasks/refusal.ts";
import type { Gateway } from "../gateway.ts";
import { queue } from "../queue.ts";
import { type Scene, sceneOf } from "../scene.ts";
import { hashToken, mailKey, newToken } from "../secrets.ts";
import { maySignIn, openSession, type Session } from "./sessions.ts";

const rations = [
  { span: units.HOUR, most: limits.signInMailsPerHour },
  { span: units.DAY, most: limits.signInMailsPerDay },
];

/** Gives nothing back, so that no door can tell a stranger whether the address is a member's. */
export function mailSignInLink({ store, now }: Gateway, address: string): Promise<void> {
  return store.transaction(async (tx) => {
    const scene = await sceneOf(tx, now(), "board");
    const to = scene.roster.byEmail(address);
    if (!to || !maySignIn(to)) return;
    for (const { span, most } of rations) {
      const after = new Date(scene.now.getTime() - span);
      if ((await tx.outbox.count({ member: to.id, task: null, kinds: ["sign_in"], after })) >= most) return;
    }
    await queue(scene, { to, kind: "sign_in" }, null);
  });
}

/**
 * The secret has the shape of a key, so it is taken out of logs and stored copies. It is not the mail's own key,
 * because that is in the Message-ID, which every mail server on the way logs.
 */
export async function makeSignInLink(
  { tx, now }: Scene,
  member: Member,
  publicUrl: string,
  life: number = limits.signInLinkLife,
): Promise<string> {
  const secret = mailKey(newToken(), member.id, now);
  const expiresAt = new Date(now.getTime() + life);
  await tx.passes.add({ hash: hashToken(secret), kind: "link", member: member.id, expiresAt }, now);
  return `${publicUrl}/sign-in/${secret}`;
}

/** A link for whoever started the server, as the first owner. */
export function ownerSignInLink({ store, now }: Gateway, publicUrl: string): Promise<string | undefined> {
  return store.transaction(async (tx) => {
    const scene = await sceneOf(tx, now(), "cli");
    const [owner] = scene.roster.owners;
    return owner && makeSignInLink(scene, owner, publicUrl, limits.printedLinkLife);
  });
}

/** Says whose link it is, and leaves it unspent. */
export function checkSignInLink({ store, now }: Gateway, secret: string): Promise<{ name: string } | Refused> {
  return store.read(async (tx) => {
    const member = await tx.passes.holder("link", hashToken(secret), now());
    return member && maySignIn(member) ? { name: member.name } : spent();
  });
}

export function signInWithLink({ store, now }: Gateway, secret: string): Promise<Session | Refused> {
  return store.transaction(async (tx) => {
    const member = await tx.passes.holder("link", hashToken(secret), now());
    if (!member || !maySignIn(member)) return spent();
    await tx.passes.remove(hashToken(secret));
    return openSession(await sceneOf(tx, now(), "board"), member);
  });
}

function spent(): Refused {
  return refuse("unauthorized", "That link has been used or has expired. Ask for a new one.");
}
