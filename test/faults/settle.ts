import { until } from "./patience.ts";

/** Longer than a member takes to notice a mail or a change. */
const QUIET = 2000;

/**
 * Waits until nothing more will happen: the program and Postfix have empty queues, the inbox has been swept, the
 * members have read their mail, and all that has held for a while. A story that still waits then has lost something.
 */
export async function settle({ site, http, ledger, mailboxes, traffic, signal }) {
  let calm = null;
  async function look() {
    if (site.crashed) throw new Error("The run cannot go on");
    const askedAt = Date.now();
    const metrics = String(await http.owner.bytes("/metrics"));
    const gauges = (name) => [...metrics.matchAll(new RegExp(`^${name}\\S* (\\S+)$`, "gm"))].map(([, n]) => Number(n));
    const busy = gauges("intray_queue_depth").some(Boolean) || (await site.servers.hasQueue());
    const unsent = ledger.mails.filter(({ at }) => !at).length;
    const state = [
      gauges("intray_mail_received"),
      mailboxes.letters.length,
      ledger.mails.length,
      ledger.writes.length,
    ].join();
    if (busy || unsent > 0 || state !== calm?.state) calm = { state, since: Date.now() };
    const sweptAt = askedAt - gauges("intray_last_sweep_age_seconds")[0] * 1000;
    const quiet = traffic.playing.size > 0 ? 5 * QUIET : QUIET;
    return sweptAt > calm.since + quiet && mailboxes.readSince(calm.since + quiet);
  }
  await until("all to settle", look, { signal, every: 250 });
}
