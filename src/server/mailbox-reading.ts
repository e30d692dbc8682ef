import type { Gateway } from "../gateway/gateway.ts";
import type { Duty } from "../gateway/operate/leader.ts";
import type { PollerOptions } from "../imap/poller.ts";
import { startWatchedPoller } from "../imap/watchdog.ts";
import { units } from "../limits.ts";
import { every } from "./loops.ts";

/** The poller, under its watchdog. */
export function readMailbox(gateway: Gateway, options: PollerOptions): Duty {
  const poller = startWatchedPoller(options, gateway.now);
  const watchdog = every(gateway, units.MINUTE, "watch the poller", poller.check);
  return {
    async stop() {
      await Promise.all([watchdog.stop(), poller.stop()]);
    },
  };
}
