import { createA2a } from "../a2a/door.ts";
import { createApi } from "../api/app.ts";
import { guard } from "../api/guard.ts";
import { metricsRoute } from "../api/metrics.ts";
import type { Api } from "../api/route.ts";
import { createBoard } from "../board/app.ts";
import type { Gateway, Health } from "../gateway/gateway.ts";
import { Doorman, type Rate } from "../gateway/members/doorman.ts";
import { SweepRecord } from "../gateway/operate/sweep-record.ts";
import type { LocalMailboxes } from "../gateway/ports.ts";
import type { Waits } from "../gateway/work/wait.ts";
import { createMcp } from "../mcp/door.ts";
import { version } from "./version.ts";

export type DoorSetup = {
  health: Health;
  waits: Waits;
  /** Left out where this process never sweeps. */
  sweeps?: SweepRecord;
  rate: Rate | null;
  /** Where others reach this gateway. Null unless INTRAY_PUBLIC_URL is set. */
  publicUrl: string | null;
  /** The gateway's mail address. */
  address?: string;
  /** In local mode only. */
  mailboxes?: LocalMailboxes;
};

/** Every door that is served over HTTP, as one app. */
export function createDoors(given: Gateway, setup: DoorSetup): Api {
  const { health, waits, rate, publicUrl, address } = setup;
  const gateway = { ...given, address };
  const doorman = new Doorman(gateway, rate);
  const app = createApi(gateway, { health, waits, doorman, version });
  app.get("/metrics", guard(doorman, "http"), metricsRoute(gateway, setup.sweeps ?? new SweepRecord(gateway)));
  app.use("/mcp", guard(doorman, "mcp"));
  app.route("/mcp", createMcp(gateway, version));
  app.use("/a2a/:member", guard(doorman, "a2a"));
  app.route("/a2a", createA2a(gateway, { waits, publicUrl, version }));
  app.route("/", createBoard({ ...setup, gateway, doorman }));
  return app;
}
