// Looks up DKIM public keys in DNS, with a small cache.

import { Resolver } from "node:dns/promises";
import { LRUCache } from "lru-cache";
import { units } from "../limits.ts";

/** Gives the TXT records of a name, or throws with the code of Node's resolver. */
export type KeyLookup = (name: string) => Promise<string[][]>;

/** A sender can make up any number of selectors, so the cache has a fixed size. */
const CACHED_NAMES = 256;
/** Long enough to serve a backlog, short enough that a new or revoked key is soon noticed. */
const CACHE_LIFE = 1 * units.MINUTE;

/** Answers that will not change by asking again. */
const noSuchKey = new Set(["ENOTFOUND", "ENODATA", "EBADNAME"]);

export function createKeyLookup(dnsServer?: string): KeyLookup {
  const resolver = new Resolver({ timeout: 1.5 * units.SECOND, tries: 2 });
  if (dnsServer) resolver.setServers([dnsServer]);
  const cache = new LRUCache<string, Promise<string[][]>>({ max: CACHED_NAMES, ttl: CACHE_LIFE });

  async function resolve(name: string): Promise<string[][]> {
    try {
      // mailauth reads only the first record, and a wildcard can put an unrelated one there, so keep only the keys.
      return (await resolver.resolveTxt(name)).filter((record) => /(^|;)\s*p\s*=/.test(record.join("")));
    } catch (error) {
      if (noSuchKey.has((error as NodeJS.ErrnoException).code ?? "")) return [];
      cache.delete(name);
      throw error;
    }
  }

  return async (anyCase) => {
    const name = anyCase.toLowerCase();
    if (!cache.has(name)) cache.set(name, resolve(name));
    const records = (await cache.get(name, { allowStale: true })) ?? [];
    if (records.length === 0) throw Object.assign(new Error(`No key at ${name}`), { code: "ENOTFOUND" });
    return records;
  };
}
