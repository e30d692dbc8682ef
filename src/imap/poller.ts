// The poller: keeps connections to the inbox and Junk, and sweeps each on news of mail or on a timer.

import type { Intake, Log } from "../gateway/ports.ts";
import { units } from "../limits.ts";
import type { MailServer } from "../rfc/mail-server.ts";
import type { Connection } from "./connection.ts";
import { findJunk, INBOX, openFolder } from "./folders.ts";
import { keepConnected, type Link } from "./reconnect.ts";
import { type Source, startAtEnd, sweep } from "./sweep.ts";
import { retryWithheld } from "./withheld.ts";

/** With this many withheld and none fetched since, the mailbox is at fault. Timers must not fire on unread replies. */
const OUTAGE_FROM = 3;

const LONGEST_RETRY_PAUSE = 5 * units.MINUTE;

export type PollerOptions = {
  server: MailServer;
  intake: Intake;
  pollInterval: number;
  log: Log;
  /** How long the server may send nothing while it owes us an answer. */
  deadline?: number;
};

export type Poller = {
  /** Returns once the intake will not be called again. */
  stop(): Promise<void>;
};

/** Reads the inbox, and Junk on a second connection, so that nothing about Junk can slow or stop the inbox. */
export function startPoller({
  server,
  intake: given,
  pollInterval,
  log,
  deadline = units.MINUTE,
}: PollerOptions): Poller {
  const stopping = new AbortController();
  const link: Link = { server, deadline, stopped: stopping.signal };
  const mailbox = mailboxName(server);
  const breaks = { inbox: new Map<number, number>(), junk: new Map<number, number>() };
  let junk: Promise<void> | undefined;
  let retrying: Promise<void> | undefined;
  /** An earlier run may have left some. */
  let mayBeWithheld = true;
  let withheldInARow = 0;

  const intake: Intake = {
    ...given,
    async store(arrivals, moved, withheld = []) {
      await given.store(arrivals, moved, withheld);
      for (const { uid } of withheld)
        log.warn({ mailbox, folder: moved?.folder, uid }, "the server will not hand over a mail");
      mayBeWithheld ||= withheld.length > 0;
      if (moved?.folder === INBOX) withheldInARow = arrivals.length > 0 ? 0 : withheldInARow + withheld.length;
    },
    async retried(id, outcome) {
      await given.retried(id, outcome);
      if (outcome === "gone" || "raw" in outcome) withheldInARow = 0;
    },
  };

  function retry(): void {
    if (!mayBeWithheld || retrying) return;
    mayBeWithheld = false;
    retrying = retryWithheld(link, intake, mailbox, Math.min(pollInterval, LONGEST_RETRY_PAUSE))
      .then(() => {
        withheldInARow = 0;
      })
      .catch(() => {
        // The mailbox or the database is out, which the sweep reports. The next one that succeeds starts this again.
        mayBeWithheld = true;
      })
      .finally(() => {
        retrying = undefined;
      });
  }

  const inbox = keepConnected(link, {
    async run(connection, swept) {
      // `first` is true only once. If this attempt then fails, the next finds no position, and rescans from `since`.
      const { since, first } = await intake.begin();
      await connection.connect();
      if (first) await passOverOldMail(connection);
      log.info({ mailbox }, "connected to the mailbox");
      return watch(
        connection,
        { place: { mailbox, folder: INBOX }, origin: "inbox", since, breaks: breaks.inbox },
        (startedAt) => {
          swept();
          if (withheldInARow < OUTAGE_FROM) intake.swept(startedAt);
          else intake.failing("The server lists new mail, and hands over none of it");
          junk ??= readJunk(since);
        },
      );
    },
    failed(words, _failures, retryInMs) {
      log.warn({ mailbox, words, retryInMs }, "cannot read the mailbox");
      intake.failing(words);
    },
  });

  async function passOverOldMail(connection: Connection): Promise<void> {
    await startAtEnd(connection, intake, { mailbox, folder: INBOX });
    try {
      const folder = await findJunk(connection);
      if (folder) await startAtEnd(connection, intake, { mailbox, folder });
    } catch {
      // Junk's own connection will report the fault, and will rescan the folder once it can be read.
    }
  }

  function readJunk(since: Date): Promise<void> {
    return keepConnected(link, {
      async run(connection, swept) {
        await connection.connect();
        for (;;) {
          // Some providers make the folder only when the first junk arrives.
          const folder = await findJunk(connection);
          if (folder)
            return watch(connection, { place: { mailbox, folder }, origin: "junk", since, breaks: breaks.junk }, swept);
          swept();
          await connection.waitForMail(pollInterval);
        }
      },
      failed(words, failures) {
        log[failures === 1 ? "warn" : "debug"]({ mailbox, words }, "cannot read the Junk folder");
      },
    });
  }

  async function watch(connection: Connection, source: Source, swept: (startedAt: Date) => void): Promise<never> {
    for (;;) {
      // Some servers show a new UIDVALIDITY or new mail only when a folder is opened, so the timer reopens it.
      let startedAt = new Date();
      const folder = await openFolder(connection, source.place.folder);
      for (;;) {
        await sweep(connection, folder, intake, source);
        swept(startedAt);
        retry();
        if ((await connection.waitForMail(pollInterval)) === "timer") break;
        startedAt = new Date();
      }
    }
  }

  return {
    async stop() {
      stopping.abort();
      await inbox;
      await junk;
      await retrying;
    },
  };
}

/** The name under which positions are stored. It survives a change of password, port or kind of TLS. */
export function mailboxName({ login, host }: MailServer): string {
  return `${login?.user ?? ""}@${host}`.toLowerCase();
}
