// Keeps the mailbox's OAuth refresh token.

import type { Gateway } from "../gateway.ts";
import type { Grant } from "../ports.ts";

/** The token is kept in the database, so that it outlives a restart and every server has the newest one. */
export function keptGrant(
  { store }: Pick<Gateway, "store">,
  address: string,
  { tokenUrl }: { tokenUrl: string },
): Grant {
  // The name includes the issuer, so that a domain that changes provider never sends the old token to the new one.
  const name = `refresh token of ${address} at ${new URL(tokenUrl).hostname}`;
  return {
    find: () => store.read((tx) => tx.facts.find(name)),
    keep: (token, inPlaceOf) =>
      store.transaction(async (tx) => {
        if (inPlaceOf === undefined || (await tx.facts.find(name)) === inPlaceOf) await tx.facts.set(name, token);
      }),
  };
}
