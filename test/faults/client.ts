import { randomUUID } from "node:crypto";
import { persist } from "./patience.ts";

/** A careful HTTP client: after no answer or a 5xx it tries again, under the same Idempotency-Key. */
export function clientFor({ site, ledger, signal }, token) {
  async function ask(path, init) {
    const { status, bytes } = await persist(
      `an answer to ${path}`,
      async () => {
        if (!site.server) throw new Error("The program is down");
        const headers = { Authorization: `Bearer ${token}`, ...init.headers };
        let status = 0;
        try {
          const response = await fetch(`${site.server.url}${path}`, { signal, ...init, headers });
          const bytes = Buffer.from(await response.arrayBuffer());
          status = response.status;
          if (status >= 500) throw new Error(`${status} ${bytes}`);
          return { status, bytes };
        } catch (error) {
          if (!init.signal?.aborted) ledger.retries.push({ at: Date.now(), status, write: Boolean(init.method) });
          throw error;
        }
      },
      { signal: init.signal ?? signal },
    );
    if (status >= 300) throw new Error(`${path} was refused: ${status} ${bytes}`);
    return bytes;
  }

  return {
    bytes: (path) => ask(path, {}),
    get: async (path, init = {}) => JSON.parse(await ask(path, init)),
    async post(path, fields, key = randomUUID()) {
      const body = fields instanceof FormData ? fields : JSON.stringify(fields);
      return JSON.parse(await ask(path, { method: "POST", headers: { "Idempotency-Key": key }, body }));
    },
    /** Every item of a list that has pages. */
    async all(path, name) {
      const items = [];
      for (let page = { more: true }; page.more; items.push(...page[name])) {
        page = await this.get(`${path}?limit=500${page.cursor ? `&since=${page.cursor}` : ""}`);
      }
      return items;
    },
  };
}
