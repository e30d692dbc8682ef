import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import type { Caller } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { hashToken } from "../secrets.ts";

export async function callerWithToken({ store }: Gateway, token: string): Promise<Caller | Refused> {
  const member = await store.read((tx) => tx.members.withToken(hashToken(token)));
  if (member) return { member: member.id, via: "http" };
  return refuse(
    "unauthorized",
    "This token belongs to no member. It may have been replaced: ask an owner for a new one.",
  );
}

/** Whoever can open the database may act as any member. With no name, as an owner. */
export async function callerNamed({ store }: Gateway, name: string | undefined): Promise<Caller | Refused> {
  if (name === undefined) return { member: null, via: "cli" };
  const member = await store.read(async (tx) => (await tx.members.roster()).named(name, null));
  return isRefused(member) ? member : { member: member.id, via: "cli" };
}
