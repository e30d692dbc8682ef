import { getsMail, isPerson, type Member } from "../../tasks/member.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { afterDemotion } from "../../tasks/rules/departure.ts";
import { newMember, withOptions } from "../../tasks/rules/membership.ts";
import type { MemberChangeInput, NewMemberInput } from "../../tasks/wire/inputs.ts";
import type { MemberView } from "../../tasks/wire/outputs.ts";
import { type Caller, manage } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { tell } from "../notify.ts";
import { record } from "../record.ts";
import { contextOf, type Scene, sceneOf } from "../scene.ts";
import { hashToken, newToken, newWebhookSecret } from "../secrets.ts";
import { viewOfMember } from "../views.ts";
import { releaseCards } from "../work/at-once.ts";

/** Every member may see the others, but for their webhooks, whose addresses often hold a secret. */
export function listMembers({ store }: Gateway, caller: Caller): Promise<{ members: MemberView[] }> {
  return store.read(async (tx) => {
    const roster = await tx.members.roster();
    const manages = caller.member === null || roster.byId(caller.member).role === "owner";
    return {
      members: roster.connected.map((member) => viewOfMember(manages ? member : { ...member, webhook: null }, roster)),
    };
  });
}

export function addMember(gateway: Gateway, caller: Caller, input: NewMemberInput): Promise<MemberView | Refused> {
  return manage(gateway, caller, (scene, by) => admit(scene, by, input));
}

/** Makes an owner if the list has no members at all. */
export function addFirstOwner({ store, now }: Gateway, emails: string[]): Promise<MemberView | Refused | null> {
  return store.transaction(async (tx) => {
    const scene = await sceneOf(tx, now(), "intray");
    return scene.roster.connected.length > 0 ? null : admit(scene, null, { name: "owner", role: "owner", emails });
  });
}

async function admit(scene: Scene, by: Member | null, input: NewMemberInput): Promise<MemberView | Refused> {
  const draft = withOptions(newMember, input, scene.roster, by, scene.address);
  if (isRefused(draft)) return draft;
  const token = newToken();
  const member = await scene.tx.members.add(withWebhook(draft, input), hashToken(token));
  await tell(scene, { to: member, kind: "welcome" }, null);
  return { ...viewOfMember(member, scene.roster), webhookSecret: member.webhook?.secret, token };
}

export function changeMember(
  gateway: Gateway,
  caller: Caller,
  name: string,
  input: MemberChangeInput,
): Promise<MemberView | Refused> {
  return manage(gateway, caller, async (scene, by) => {
    const member = scene.roster.named(name, by);
    return isRefused(member) ? member : setOptions(scene, by, member, input);
  });
}

export async function setOptions(
  before: Scene,
  by: Member | null,
  member: Member,
  input: MemberChangeInput,
): Promise<MemberView | Refused> {
  const { tx } = before;
  const draft = withOptions(member, input, before.roster, by, before.address);
  if (isRefused(draft)) return draft;
  const changed = withWebhook(draft, input);
  await tx.members.save(changed);
  const scene = { ...before, roster: await tx.members.roster() };
  if (!getsMail(member)) await tell(scene, { to: changed, kind: "welcome" }, null);
  if (member.atOnce !== null) await releaseCards(scene, changed);
  if (isPerson(member) && !isPerson(changed)) {
    await tx.passes.revoke(member);
    for (const task of await tx.search.heldBy(changed)) {
      const change = afterDemotion(task, by, await contextOf(scene, task));
      if (change) await record(scene, change);
    }
  }
  return { ...viewOfMember(changed, scene.roster), webhookSecret: input.webhook ? changed.webhook?.secret : undefined };
}

function withWebhook(member: Member, { webhook: url }: MemberChangeInput): Member {
  return url === undefined ? member : { ...member, webhook: url === null ? null : { url, secret: newWebhookSecret() } };
}

/** The old token stops working at once. */
export function replaceToken(gateway: Gateway, caller: Caller, name: string): Promise<MemberView | Refused> {
  return manage(gateway, caller, async ({ tx, roster }, by) => {
    const member = roster.named(name, by);
    if (isRefused(member)) return member;
    const token = newToken();
    await tx.members.setToken(member, hashToken(token));
    await tx.passes.revoke(member);
    return { ...viewOfMember(member, roster), token };
  });
}
