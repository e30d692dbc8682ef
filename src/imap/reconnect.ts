import { setTimeout as sleep } from "node:timers/promises";
import { backoff as doubling, units } from "../limits.ts";
import { type MailServer, serverWords } from "../rfc/mail-server.ts";
import { Connection } from "./connection.ts";

export type Link = { server: MailServer; deadline: number; stopped: AbortSignal };

export type Work = {
  /** Uses a new, unopened connection until something throws. It calls `swept` after each completed sweep. */
  run(connection: Connection, swept: () => void): Promise<never>;
  /** `failures` counts those since the last completed sweep, this one included. */
  failed(words: string, failures: number): void;
};

export function backoff(failures: number): number {
  return doubling(failures - 1, 30 * units.SECOND);
}

/** imapflow never reconnects, so each attempt has a connection of its own. Ends only when stopped. */
export async function keepConnected({ server, deadline, stopped }: Link, work: Work): Promise<void> {
  let failures = 0;
  while (!stopped.aborted) {
    const connection = new Connection(server, deadline);
    const close = () => connection.close();
    stopped.addEventListener("abort", close);
    try {
      await work.run(connection, () => {
        failures = 0;
      });
    } catch (error) {
      if (!stopped.aborted) work.failed(serverWords(describe(error), server), ++failures);
    } finally {
      stopped.removeEventListener("abort", close);
      close();
    }
    await sleep(backoff(failures), undefined, { signal: stopped }).catch(() => {});
  }
}

/** imapflow calls every refusal "Command failed" and keeps the server's words beside it. */
export function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { authenticationFailed, responseText, code } = error as Error & Record<string, unknown>;
  const words = String(responseText || error.message || code);
  return authenticationFailed ? `The login was refused: ${words}` : words;
}
