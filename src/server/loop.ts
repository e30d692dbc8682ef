import { backoff } from "../backoff.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { units } from "../limits.ts";

const LONGEST_PAUSE = 30 * units.SECOND;

export type Loop = {
  /** Runs the step now, or again as soon as it has ended. */
  wake(): void;
  /** Waits for the step that is under way. */
  stop(): Promise<void>;
};

/** Runs `step` at once, then whenever it asked to be run or is woken. After a throw it backs off. */
export function startLoop({ log, now }: Gateway, name: string, step: () => Promise<Date | null>): Loop {
  let stopped = false;
  let woken = false;
  let interrupt = (): void => {};

  const pause = (milliseconds: number | null, until: () => boolean): Promise<void> =>
    new Promise((resolve) => {
      const timer = milliseconds === null ? undefined : setTimeout(resolve, milliseconds);
      interrupt = () => {
        if (!until()) return;
        clearTimeout(timer);
        resolve();
      };
      interrupt();
    });

  const running = (async () => {
    for (let failures = 0; !stopped; ) {
      woken = false;
      try {
        const next = await step();
        failures = 0;
        const wait = next && next.getTime() - now().getTime();
        if (wait === null || wait > 0) await pause(wait, () => stopped || woken);
      } catch (error) {
        const retryInMs = backoff(failures++, LONGEST_PAUSE);
        log.error({ err: error, retryInMs }, `Cannot ${name}`);
        await pause(retryInMs, () => stopped);
      }
    }
  })();

  return {
    wake() {
      woken = true;
      interrupt();
    },
    stop() {
      stopped = true;
      interrupt();
      return running;
    },
  };
}
