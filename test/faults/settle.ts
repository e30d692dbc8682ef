import { until } from "./patience.ts";
import { withheldMail } from "./unfetchable.ts";

/** Longer than a member takes to notice a mail or a change. */
const QUIET = 2000;

/**
 * Waits until nothing more will happen: the program and Postfix have empty queues, the inbox and Junk have been
 * read, the members have read their mail, and all that has held for a while. A story that still waits then has lost
 * something.
 */
export async function settle({ site, http, ledger, mailboxes, traffic, signal }) {
  let calm = null;
  let awaited = "";

  /** What is not settled yet, in words. */
  async function unsettled() {
    if (site.crashed) throw new Error("The run cannot go on");
    const askedAt = Date.now();
    const metrics = String(await http.owner.bytes("/metrics"));
    const gauges = (name) => [...metrics.matchAll(new RegExp(`^${name}\\S* (\\S+)$`, "gm"))].map(([, n]) => Number(n));
    const depths = gauges("intray_queue_depth");
    const queued = await site.servers.queued();
    const state = [
      gauges("intray_mail_received"),
      mailboxes.letters.length,
      ledger.mails.length,
      ledger.writes.length,
    ].join();
    const busy =
      (depths.some(Boolean) && `the program's queues hold ${depths.join(", ")}`) ||
      (queued.length > 0 && `Postfix holds ${queued.length} mails, such as ${queued[0]}`) ||
      (ledger.mails.some(({ at }) => !at) && "a member's mail is not yet accepted") ||
      (state !== calm?.state && "mail or writes still come") ||
      // Two cuts in a row on one mail are enough for it to be passed, and fetched later.
      ((await withheldMail(http)).length > 0 && "a mail has yet to be fetched") ||
      // Junk has a connection of its own, which may be in a long pause after faults while the inbox is swept.
      ((await site.unreadJunk()) > 0 && "Junk has not been read to its end");
    if (busy) {
      calm = { state, since: Date.now() };
      return busy;
    }
    const quietUntil = calm.since + (traffic.playing.size > 0 ? 5 * QUIET : QUIET);
    const sweptAt = askedAt - gauges("intray_last_sweep_age_seconds")[0] * 1000;
    if (!(sweptAt > quietUntil)) return "the inbox has not been swept";
    return mailboxes.readSince(quietUntil) ? "" : "a member has not read its mailbox";
  }

  async function look() {
    awaited = await unsettled();
    return !awaited;
  }
  await until("all to settle", look, { signal, every: 250 }).catch((error) => {
    throw new Error(`${error.message}: ${awaited}`);
  });
}
