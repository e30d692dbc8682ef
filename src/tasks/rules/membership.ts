import { reaches } from "../../rfc/address.ts";
import { is, type Member } from "../member.ts";
import { isRefused, type Refused, refuse } from "../refusal.ts";
import type { Roster } from "../roster.ts";
import type { MemberChangeInput } from "../wire/inputs.ts";

export const newMember: Member = {
  id: 0,
  name: "",
  role: "agent",
  emails: [],
  takesWorkFrom: null,
  requires: [],
  defaultAssignee: null,
  webhook: null,
  wakeOnTake: false,
  unsigned: false,
  plain: null,
  atOnce: null,
  removed: false,
};

/** The member with these options, if that leaves names and addresses unique and the list with an owner. */
export function withOptions(
  member: Member,
  input: MemberChangeInput,
  roster: Roster,
  by: Member | null,
  gatewayAddress: string | undefined,
): Member | Refused {
  const givers = input.takesWorkFrom && roster.allNamed(input.takesWorkFrom, by);
  if (isRefused(givers)) return givers;
  const assignee =
    typeof input.defaultAssignee === "string" ? roster.named(input.defaultAssignee, by) : input.defaultAssignee;
  if (isRefused(assignee)) return assignee;
  const added = input.emails?.filter((address) => !member.emails.includes(address));
  const ours = gatewayAddress && added?.find((address) => reaches(address, gatewayAddress));
  if (ours)
    return refuse("invalid", `emails: mail to ${ours} comes to the gateway itself. Give the member's own address.`);

  const changed: Member = {
    ...member,
    name: input.name ?? member.name,
    role: input.role ?? member.role,
    emails: [...new Set(input.emails ?? member.emails)],
    requires: [...new Set(input.requires ?? member.requires)],
    takesWorkFrom: givers === undefined ? member.takesWorkFrom : (givers?.map(({ id }) => id) ?? null),
    defaultAssignee: assignee === undefined ? member.defaultAssignee : (assignee?.id ?? null),
    wakeOnTake: input.wakeOnTake ?? member.wakeOnTake,
    unsigned: input.unsigned ?? member.unsigned,
    plain: input.plain === undefined ? member.plain : input.plain,
    atOnce: input.atOnce === undefined ? member.atOnce : input.atOnce,
  };
  return clash(changed, roster) ?? (changed.role === "owner" ? null : checkNotLastOwner(member, roster)) ?? changed;
}

function clash(member: Member, roster: Roster): Refused | null {
  for (const other of roster.connected.filter((other) => !is(other, member))) {
    if (other.name === member.name) return refuse("invalid", `name: there is already a member called ${member.name}.`);
    const shared = member.emails.find((address) => other.emails.includes(address));
    if (shared)
      return refuse("invalid", `emails: ${shared} belongs to ${other.name}, and a mail can have only one sender.`);
  }
  return null;
}

export function checkNotLastOwner(member: Member, { owners }: Roster): Refused | null {
  if (owners.length !== 1 || !is(owners[0], member)) return null;
  return refuse("invalid", `${member.name} is the only owner. Make another member an owner first.`);
}
