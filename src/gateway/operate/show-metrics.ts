import type { Census } from "../../store/queries/upkeep.ts";
import type { Gateway } from "../gateway.ts";
import type { SweepRecord } from "./sweep-record.ts";

export type Metrics = Census & { sweptAt: Date; now: Date };

/** Only totals, so any member may see them. */
export async function showMetrics({ store, now }: Gateway, sweeps: SweepRecord): Promise<Metrics> {
  return { ...(await store.read((tx) => tx.upkeep.census())), sweptAt: await sweeps.last(), now: now() };
}
