// Deals the faults from the seed, and causes each under its share of the traffic.

import { chanceFor, dealt } from "./chance.ts";
import { faults } from "./faults.ts";
import { until } from "./patience.ts";

/** A slow fault takes up to a minute or so. There is one of a kind for each so many others, and none in a short run. */
const FAULTS_PER_SLOW_ONE = 100;
const NUDGE_EVERY = 300;

/** The faults that can befall this database. */
const possible = (onPostgres) => Object.keys(faults).filter((name) => onPostgres || !faults[name].needsPostgres);

export const quickFaults = (onPostgres) => possible(onPostgres).filter((name) => !faults[name].slow);

function schedule({ seed, site }, count, only) {
  if (only) return Array(count).fill(only);
  const chance = chanceFor(seed, "faults");
  const slow = possible(site.onPostgres)
    .filter((name) => faults[name].slow)
    .flatMap((name) => Array(Math.round(count / FAULTS_PER_SLOW_ONE)).fill(name));
  const quick = Object.fromEntries(quickFaults(site.onPostgres).map((name) => [name, faults[name]]));
  return chance.shuffled([...slow, ...dealt(chance, quick, count - slow.length)]);
}

export async function wreakHavoc(run, { mails, faults: count, only, onFault }) {
  const { seed, site, ledger, traffic, signal } = run;

  /** Waits for a check or a promise, and keeps the members busy meanwhile. */
  async function busyUntil(what, awaited, { nudging = true } = {}) {
    let nudgedAt = Date.now();
    const nudge = () => {
      if (site.crashed) throw new Error("The run cannot go on");
      if (!nudging || Date.now() - nudgedAt < NUDGE_EVERY) return;
      nudgedAt = Date.now();
      traffic.nudge();
    };
    if (typeof awaited === "function") return until(what, () => awaited() || nudge(), { signal });
    // Raced, so that the fault strikes at once and not at the next look.
    let over = false;
    return Promise.race([awaited, until(what, () => over || nudge(), { signal })]).finally(() => (over = true));
  }
  const spring = (protocol, trap) => busyUntil(`${trap.pattern} on ${protocol}`, site.servers[protocol].trap(trap));

  for (const [at, kind] of schedule(run, count, only).entries()) {
    await busyUntil("room for more stories", () => traffic.raiseTo((mails * (at + 1)) / count), { nudging: false });
    const fault = { kind, from: Date.now() };
    const strike = () => (fault.at ??= Date.now());
    ledger.faults.push(fault);
    fault.counts = await faults[kind].cause({
      ...run,
      chance: chanceFor(seed, `fault ${at}`),
      mails,
      busyUntil,
      spring,
      strike,
    });
    fault.to = Date.now();
    onFault?.(fault, ledger);
  }
  await busyUntil("the last mails", () => traffic.raiseTo(mails) && ledger.mails.length >= mails);
}
