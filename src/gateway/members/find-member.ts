import type { Gateway } from "../gateway.ts";

/** The name as it is spelt on the list, if such a member is connected. It needs no token, so it tells no more. */
export function findMemberName({ store }: Gateway, name: string): Promise<string | undefined> {
  return store.read(async (tx) => (await tx.members.roster()).byName(name)?.name);
}
