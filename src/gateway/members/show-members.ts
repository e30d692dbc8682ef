import type { Refused } from "../../tasks/refusal.ts";
import type { MemberView } from "../../tasks/wire/outputs.ts";
import { type Caller, inspect } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { viewOfMember } from "../views.ts";

export type HeardMember = MemberView & { heardAt: Date | null };

/** The members, and when each was last heard from. `requests` has the last request of each since the server started. */
export function showMembers(
  gateway: Gateway,
  caller: Caller,
  requests: ReadonlyMap<number | null, Date>,
): Promise<HeardMember[] | Refused> {
  return inspect(gateway, caller, async ({ tx, roster }) => {
    const members: HeardMember[] = [];
    for (const member of roster.connected) {
      const times = [requests.get(member.id), ...(await tx.overview.lastWords(member))];
      const latest = Math.max(...times.map((time) => time?.getTime() ?? 0));
      members.push({ ...viewOfMember(member, roster), heardAt: latest ? new Date(latest) : null });
    }
    return members;
  });
}
