// The long-lived PostgreSQL connection of a server, and the advisory locks that servers share.

import { Mutex } from "async-mutex";
import pg from "pg";

/** The keys of our advisory locks, which hold within one database. The first is "Intr" in ASCII. */
export const locks = { write: "1231975538, 1", lead: "1231975538, 2", migrate: "1231975538, 3" };

export const CHANNEL = "intray";

/** A server that is frozen or cut off loses its locks after this long, so another takes over within 15 seconds. */
export const SILENCE = "10s";

/** How long a query may take. It is well under `SILENCE`, so a leader that is cut off stops before it is replaced. */
const ANSWER_TIME = 5000;

/** Hears of other processes' commits, and holds the leader's lock. */
export class PostgresSession {
  readonly #config: pg.ClientConfig;
  readonly #onNews: (payload: string | null) => void;
  readonly #mutex = new Mutex();
  #client: pg.Client | undefined;
  #leads = false;

  /** `onNews` gets null after each new connection, since anything may have been missed. */
  constructor(config: pg.ClientConfig, onNews: (payload: string | null) => void) {
    this.#config = { ...config, query_timeout: ANSWER_TIME };
    this.#onNews = onNews;
  }

  listen(): Promise<void> {
    return this.#using(async () => {});
  }

  lead(): Promise<boolean> {
    return this.#using(async (client) => {
      // For the leader this only shows that the connection, and so the lock, is still there.
      const { rows } = await client.query(
        `select ${this.#leads ? "true" : `pg_try_advisory_lock(${locks.lead})`} as leads`,
      );
      this.#leads = rows[0].leads;
      return this.#leads;
    });
  }

  close(): Promise<void> {
    return this.#mutex.runExclusive(() => this.#drop(this.#client));
  }

  #using<Result>(work: (client: pg.Client) => Promise<Result>): Promise<Result> {
    return this.#mutex.runExclusive(async () => {
      try {
        return await work(this.#client ?? (await this.#connect()));
      } catch (error) {
        this.#drop(this.#client);
        throw error;
      }
    });
  }

  async #connect(): Promise<pg.Client> {
    const client = new pg.Client(this.#config);
    this.#client = client;
    client.on("error", () => this.#drop(client));
    client.on("notification", ({ payload }) => this.#onNews(payload ?? null));
    await client.connect();
    await client.query(`set idle_session_timeout = '${SILENCE}'; listen ${CHANNEL}`);
    this.#onNews(null);
    return client;
  }

  #drop(client: pg.Client | undefined): void {
    if (!client || client !== this.#client) return;
    this.#client = undefined;
    this.#leads = false;
    // The end is not awaited, since a connection that has gone silent would never confirm it.
    client.end().catch(() => {});
  }
}
