// A person's session on the board, and the one-time links that open one. Only the hash of each secret is stored.

import { limits, units } from "../../limits.ts";
import { isPerson, type Member } from "../../tasks/member.ts";
import { type Refused, refuse } from "../../tasks/refusal.ts";
import type { Gateway } from "../gateway.ts";
import { queue } from "../notify.ts";
import { type Scene, sceneOf } from "../scene.ts";
import { hashToken, mailKey, newToken } from "../secrets.ts";

export type Session = { secret: string };

export function signInWithToken({ store, now }: Gateway, token: string): Promise<Session | Refused> {
  return store.transaction(async (tx) => {
    const member = await tx.members.withToken(hashToken(token));
    if (!member) return refuse("unauthorized", "This token belongs to no member. It may have been replaced.");
    if (!isPerson(member)) return refuse("forbidden", "This is an agent's token, and the board is for people.");
    return openSession(await sceneOf(tx, now(), "board"), member, "");
  });
}

async function openSession({ tx, now }: Scene, member: Member, address: string | null): Promise<Session> {
  // The secret has the shape of a token, because the log removes anything of that shape.
  const secret = newToken();
  const expiresAt = new Date(now.getTime() + limits.sessionLife);
  await tx.passes.add({ hash: hashToken(secret), kind: "session", member: member.id, expiresAt, address }, now);
  return { secret };
}

export async function personInSession({ store, now }: Gateway, secret: string): Promise<Member | undefined> {
  const member = await store.read((tx) => tx.passes.holder("session", hashToken(secret), now()));
  return member && maySignIn(member) ? member : undefined;
}

export function signOut({ store }: Gateway, secret: string): Promise<void> {
  return store.transaction((tx) => tx.passes.remove(hashToken(secret)));
}

function maySignIn(member: Member): boolean {
  return isPerson(member) && !member.removed;
}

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
  how: "mailed" | "printed",
): Promise<string> {
  const secret = mailKey(newToken(), member.id, now);
  const expiresAt = new Date(now.getTime() + (how === "mailed" ? limits.signInLinkLife : limits.printedLinkLife));
  const address = how === "mailed" ? (member.emails[0] ?? null) : "";
  await tx.passes.add({ hash: hashToken(secret), kind: "link", member: member.id, expiresAt, address }, now);
  return `${publicUrl}/sign-in/${secret}`;
}

/** A link for whoever started the server, as the first owner. */
export function ownerSignInLink({ store, now }: Gateway, publicUrl: string): Promise<string | undefined> {
  return store.transaction(async (tx) => {
    const scene = await sceneOf(tx, now(), "cli");
    const [owner] = scene.roster.owners;
    return owner && makeSignInLink(scene, owner, publicUrl, "printed");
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
    const link = await tx.passes.find(hashToken(secret));
    await tx.passes.remove(hashToken(secret));
    return openSession(await sceneOf(tx, now(), "board"), member, link?.address ?? null);
  });
}

function spent(): Refused {
  return refuse("unauthorized", "That link has been used or has expired. Ask for a new one.");
}
