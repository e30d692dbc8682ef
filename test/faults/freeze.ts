// Two servers share PostgreSQL. The first, which reads the mailbox, freezes while it holds the write lock.

import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { openBystander, promptly, timed, waitFor } from "./bystander.ts";
import { AGENTS, openErrand } from "./errand.ts";
import { until } from "./patience.ts";

/** What the first server's session waits for, if it holds the write lock. */
const HOLDER = `select wait_event from pg_locks join pg_stat_activity using (pid)
  where locktype = 'advisory' and granted and (classid, objid) = (1231975538, 1) and application_name <> 'second'`;

/** Nearly the longest note, at three bytes a character. */
const PADDING = `${"語".repeat(19_900)} `;

/** Leaves the server frozen, at a moment when it holds the lock and the database waits on it for `event`. */
function catchHolder({ site: { server }, signal }, watcher, event) {
  const holds = async () => (await watcher.query(HOLDER)).rows[0]?.wait_event === event;
  async function attempt() {
    if (!(await holds())) return false;
    server.signal("SIGSTOP");
    // A commit may be on its way, and the kernel's buffers may have room for the rest of an answer.
    await sleep(100);
    if (await holds()) return true;
    server.signal("SIGCONT");
  }
  return until(`a holder of the write lock in ${event}`, attempt, { signal, every: 2 });
}

/** Between two statements, where PostgreSQL's own time-out ends the session. */
export async function inWriteLock(scene, watcher) {
  await scene.busyUntil("a write to freeze in", catchHolder(scene, watcher, "ClientRead"));
  return {};
}

/** While PostgreSQL sends a history, which no time-out ends. The history grows until the kernel cannot buffer it. */
export async function inLongHistory(scene, watcher) {
  const errand = openErrand(scene, scene.chance);
  await errand.add("scout");
  let caught = false;
  let notes = 0;
  const writing = (async () => {
    for (; !caught; notes++) await errand.note(PADDING);
  })();
  await Promise.race([writing, catchHolder(scene, watcher, "ClientWrite")]).finally(() => (caught = true));
  return { unanswered: writing, counts: { "longest history in notes": notes } };
}

/** Whether the server's health is 503 at some time before `work` ends. */
async function admitsTrouble({ url }, work) {
  let over = false;
  const end = () => (over = true);
  work.then(end, end);
  for (; !over; await sleep(250)) {
    const response = await fetch(`${url}/healthz`);
    await response.arrayBuffer();
    if (response.status === 503) return true;
  }
  return false;
}

/** `stop` is `inWriteLock` or `inLongHistory`. */
export async function freeze(scene, stop) {
  const { site, chance, strike, busyUntil } = scene;
  const first = site.server;
  const agent = chance.pick(AGENTS);
  const bystander = await openBystander(scene, agent);
  // Once it has read a mail, the first server is the one that leads.
  await waitFor(scene, "a reply before the freeze", bystander.reply());
  const second = await site.startSecond();
  const watcher = new pg.Client(site.database.url).on("error", () => {});
  try {
    await watcher.connect();
    const { unanswered, counts } = await stop(scene, watcher);
    strike();
    site.server = second;
    const writing = promptly(scene, "a write past a frozen server", bystander.write);
    const [write, admitted] = await Promise.all([writing, admitsTrouble(second, writing)]);
    const mail = await timed(scene, "mail past a frozen server", () =>
      Promise.all([bystander.reply(), openBystander(scene, agent)]),
    );

    // The first wakes up with mail in its hands, and believes that it still leads. Both serve for a while.
    first.signal("SIGCONT");
    site.server = first;
    await busyUntil(
      "both servers to work",
      Promise.all([unanswered, bystander.write(), bystander.reply(), sleep(1000)]),
    );
    return {
      "health at 503": Number(admitted),
      "longest ms for a write": write,
      "longest ms for mail": write + mail,
      ...counts,
    };
  } finally {
    first.signal("SIGCONT");
    site.server = first;
    await Promise.all([watcher.end(), site.stop(second, "SIGTERM")]);
  }
}
