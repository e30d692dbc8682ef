import { is } from "../../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../../tasks/refusal.ts";
import { afterRemoval } from "../../tasks/rules/departure.ts";
import { checkNotLastOwner } from "../../tasks/rules/membership.ts";
import type { MemberView } from "../../tasks/wire/outputs.ts";
import { type Caller, manage } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { record } from "../record.ts";
import { contextOf } from "../scene.ts";
import { viewOfMember } from "../views.ts";

/** Its keys need no voiding: a key proves only the member it was issued to, and a removed member sends nothing. */
export function removeMember(gateway: Gateway, caller: Caller, name: string): Promise<MemberView | Refused> {
  return manage(gateway, caller, async (before, by) => {
    const { tx, roster } = before;
    const member = roster.named(name, by);
    if (isRefused(member)) return member;
    const lastOwner = checkNotLastOwner(member, roster);
    if (lastOwner) return lastOwner;
    const heir = [by, ...roster.owners].find((owner) => owner && !is(owner, member));
    const involved = await tx.search.involving(member);
    if (!heir && involved.some((task) => is(task.askedBy, member))) {
      return refuse(
        "invalid",
        `What ${member.name} asked for would pass to an owner, and there is none. Add an owner first.`,
      );
    }

    await tx.members.save({ ...member, removed: true });
    await tx.members.setToken(member, null);
    const scene = { ...before, roster: await tx.members.roster() };
    // Read again, so that each task sees the member as removed.
    for (const task of await tx.search.involving(member)) {
      await record(scene, afterRemoval(task, member, heir ?? task.askedBy, by, await contextOf(scene, task)));
    }
    return viewOfMember(member, roster);
  });
}
