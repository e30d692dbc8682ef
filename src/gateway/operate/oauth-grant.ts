import type { Gateway } from "../gateway.ts";
import type { Grant } from "../ports.ts";

/** In the database, so that it outlives a restart and every instance has the newest. */
export function keptGrant(
  { store }: Pick<Gateway, "store">,
  address: string,
  { tokenUrl }: { tokenUrl: string },
): Grant {
  // By the issuer too, or a domain that moved would send one provider's token to another.
  const name = `refresh token of ${address} at ${new URL(tokenUrl).hostname}`;
  return {
    find: () => store.read((tx) => tx.facts.find(name)),
    keep: (token, inPlaceOf) =>
      store.transaction(async (tx) => {
        if (inPlaceOf === undefined || (await tx.facts.find(name)) === inPlaceOf) await tx.facts.set(name, token);
      }),
  };
}
