import type { Intake } from "../gateway/ports.ts";
import { units } from "../limits.ts";
import { INBOX } from "./folders.ts";
import { type Poller, type PollerOptions, startPoller } from "./poller.ts";

/** Beyond the poll interval. Enough for the largest mail at 40 KB a second. */
export const PATIENCE = 15 * units.MINUTE;

export type WatchedPoller = Poller & {
  /** A step for a timer: replaces the poller if it has been silent for too long. */
  check(): void;
};

/**
 * A poller that works either finishes sweeps, stores mail or reports failures. One that does none of these is stuck
 * where no deadline reaches, as on a server that sends bytes and never an answer.
 */
export function startWatchedPoller(options: PollerOptions, now: () => Date): WatchedPoller {
  const { intake, pollInterval, log } = options;
  let heardAt = now().getTime();
  let restarts = 0;
  let stopped = false;
  let current = start();

  function start(): { poller: Poller; dismiss(): void } {
    let dismissed = false;
    const heard = (): void => {
      heardAt = now().getTime();
    };
    const watched: Intake = {
      begin: () => intake.begin(),
      position: (place) => intake.position(place),
      async store(arrivals, moved) {
        // One that wakes up late must not move the position under its successor.
        if (dismissed) throw new Error("The poller was replaced");
        await intake.store(arrivals, moved);
        if (moved?.folder === INBOX) heard();
      },
      swept(startedAt) {
        if (dismissed) return;
        heard();
        restarts = 0;
        intake.swept(startedAt);
      },
      failing(words) {
        heard();
        intake.failing(words);
      },
    };
    const poller = startPoller({ ...options, intake: watched });
    return {
      poller,
      dismiss() {
        dismissed = true;
        // Not waited for, since what it is stuck on may never end.
        void poller.stop();
      },
    };
  }

  return {
    check() {
      const silentMs = now().getTime() - heardAt;
      // Doubled each time, so that a download that is only slow gets through in the end.
      if (stopped || silentMs < pollInterval + PATIENCE * 2 ** restarts) return;
      log.error({ silentMs }, "The poller is stuck, and is restarted");
      intake.failing("The poller was stuck");
      current.dismiss();
      restarts++;
      heardAt = now().getTime();
      current = start();
    },
    stop() {
      stopped = true;
      return current.poller.stop();
    },
  };
}
