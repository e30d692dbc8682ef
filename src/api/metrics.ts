// The route that serves metrics in Prometheus's format.

import type { Handler } from "hono";
import { Gauge, Registry } from "prom-client";
import type { Gateway } from "../gateway/gateway.ts";
import { type Metrics, type SweepRecord, showMetrics } from "../gateway/operate/health.ts";
import { units } from "../limits.ts";
import { fates, sendStates } from "../tasks/mail-record.ts";
import { isRefused } from "../tasks/refusal.ts";
import { statuses } from "../tasks/task.ts";
import { problem } from "./problem.ts";
import type { Env } from "./route.ts";

const channels = ["mail", "webhook"] as const;

export function metricsRoute(gateway: Gateway, sweeps: SweepRecord): Handler<Env> {
  return async (c) => {
    const metrics = await showMetrics(gateway, c.var.caller, sweeps);
    if (isRefused(metrics)) return problem(metrics.refused);
    const registry = registryOf(metrics);
    return c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType });
  };
}

// Every series is there even at zero, since an alert cannot see one that is missing.
function registryOf({ tasks, received, outgoing, queues, sweptAt, now }: Metrics): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `intray_${name}`, help, labelNames, registers: [registry] });
  const age = (since: Date): number => Math.max(0, now.getTime() - since.getTime()) / units.SECOND;

  const byStatus = gauge("tasks", "Tasks, by status.", "status");
  for (const status of statuses) byStatus.set({ status }, tasks.find((row) => row.status === status)?.total ?? 0);

  const byFate = gauge("mail_received", "Received mail, by its present fate.", "fate");
  for (const fate of fates) byFate.set({ fate }, received.find((row) => row.fate === fate)?.total ?? 0);

  const byState = gauge("mail_outgoing", "Outgoing mail and webhook calls, by state.", "channel", "state");
  for (const channel of channels) {
    const rows = outgoing.filter((row) => row.channel === channel);
    for (const state of sendStates)
      byState.set({ channel, state }, rows.find((row) => row.state === state)?.total ?? 0);
  }

  const depth = gauge("queue_depth", "What waits to be sent or, if received, to be applied.", "queue");
  const oldest = gauge("queue_age_seconds", "The age of the oldest item in the queue, or 0.", "queue");
  for (const queue of [...channels, "received"]) {
    const found = queues.find((row) => row.queue === queue);
    depth.set({ queue }, found?.depth ?? 0);
    oldest.set({ queue }, age(found?.oldest ?? now));
  }

  gauge("last_sweep_age_seconds", "The time since any server finished a sweep of the mailbox.").set(age(sweptAt));
  return registry;
}
