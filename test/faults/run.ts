import { setMaxListeners } from "node:events";
import { countBites } from "./bites.ts";
import { judge } from "./checks.ts";
import { openCourier } from "./courier.ts";
import { addresses } from "./errand.ts";
import { startFollower } from "./follower.ts";
import { wreakHavoc } from "./havoc.ts";
import { openLedger } from "./ledger.ts";
import { watchMailboxes } from "./mailboxes.ts";
import { readOutcome } from "./outcome.ts";
import { until } from "./patience.ts";
import { plantLosses } from "./plants.ts";
import { settle } from "./settle.ts";
import { openSite } from "./site.ts";
import { hire, openTraffic } from "./traffic.ts";

/**
 * One run on one of `allDatabases`. Options: `seed`, `mails`, `faults`, `only`, `plant`, `onFault` and an abort `signal`.
 * If anything is amiss in a run with nothing planted, the report names a folder of `evidence`.
 */
export async function runFaults(kind, options) {
  const startedAt = Date.now();
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  options.signal?.addEventListener("abort", () => ending.abort());
  const ledger = openLedger();
  const run = { seed: options.seed, ledger, signal: ending.signal };
  const closers = [];
  try {
    run.site = await openSite(kind, ledger, closers);
    await joinIn(run, options, closers);
    const report = { database: kind.name, seed: run.seed, disk: run.site.disk.means, ...(await play(run, options)) };
    const violations = Object.values(report.checks).flatMap((check) => check.violations);
    report.passed = violations.length + ledger.troubles.length === 0;
    report.seconds = Math.round((Date.now() - startedAt) / 1000);
    ending.abort();
    if (!report.passed && !options.plant) report.evidence = await run.site.keep({ report, ledger });
    return report;
  } finally {
    ending.abort();
    for (const close of closers.reverse()) await Promise.resolve().then(close).catch(console.error);
  }
}

async function joinIn(run, { mails }, closers) {
  run.http = await hire(run);
  // Mail that is there before the first connection is left alone.
  await until("the first sweep", async () => (await run.http.owner.get("/healthz")).imap === "ok");
  run.mailboxes = watchMailboxes(run, addresses);
  closers.push(run.mailboxes.stop);
  run.follower = await startFollower(run.http.scout, run.ledger);
  closers.push(run.follower.pause);
  run.courier = openCourier(run);
  run.traffic = openTraffic(run, mails);
}

async function play(run, options) {
  const { ledger, traffic, signal } = run;
  const { troubles } = ledger;
  const noteTrouble = (error) => {
    signal.throwIfAborted();
    troubles.push(error.message);
  };
  await wreakHavoc(run, options).catch(noteTrouble);
  await settle(run).catch(noteTrouble);
  const planted = options.plant ? await plantLosses(run) : [];
  if (options.plant) await settle(run);
  if (traffic.playing.size > 0) troubles.push(`${traffic.playing.size} stories never ended`);

  const outcome = run.site.server ? await readOutcome(run).catch(noteTrouble) : null;
  if (!outcome) return { troubles, checks: {}, bites: {}, totals: {}, planted };
  const checks = judge(ledger, outcome);
  for (const loss of planted) loss.caughtAs = checks[loss.check].violations.find((one) => one.includes(loss.marker));
  const totals = {
    "mails sent": ledger.mails.length,
    "mails with a file": ledger.mails.filter(({ file }) => file).length,
    "junk mails": ledger.junk.length,
    "duplicates seen": outcome.received.filter(({ fate }) => fate === "duplicate").length,
    "mails to members": outcome.letters.length,
    "of them repeats": run.mailboxes.repeats(),
    "requests retried": ledger.retries.length,
    "of them after a 500": ledger.retries.filter(({ status }) => status === 500).length,
  };
  return { troubles, checks, bites: countBites(ledger, outcome), totals, planted };
}
