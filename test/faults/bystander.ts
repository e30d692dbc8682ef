// A task that has no part in a fault, and whose work must go on while the fault lasts.

import { openErrand } from "./errand.ts";
import { until } from "./patience.ts";

/** The most that a bystander's write or card may be held up. */
const PROMPT = 30_000;

/** Waits for `work` with no more stories, which a long wait would pile up. */
export const waitFor = ({ busyUntil }, what, work) => busyUntil(what, work, { nudging: false });

/** Gives the milliseconds that `work` took. */
export async function timed(scene, what, work) {
  const startedAt = Date.now();
  await waitFor(scene, what, work());
  return Date.now() - startedAt;
}

/** The same, and more than `PROMPT` and the `grace` fails the run. */
export async function promptly(scene, what, work, grace = 0) {
  const took = await timed(scene, what, work);
  if (took > PROMPT + grace) scene.ledger.troubles.push(`It took ${took} ms to get ${what}`);
  return took;
}

/** Returns once the agent has the card of a new task. */
export async function openBystander(scene, agent) {
  const errand = openErrand(scene, scene.chance);
  const card = await waitFor(scene, "a bystander's card", errand.card(agent, await errand.add(agent)));
  let replies = 0;
  return {
    write: () => errand.note(),
    /** Returns once the reply has been applied. */
    async reply({ junk = false } = {}) {
      // A plain reply on an open task would set a timer that passes the turn, so the first one ends the task.
      const [opening, line] = replies++ === 0 ? ["done:", { status: "done" }] : ["", { type: "note" }];
      errand.ends("done", agent);
      const marker = await errand.reply(agent, card, opening, line, { junk });
      await until("a bystander's reply", () => errand.has(marker), { signal: scene.signal, every: 100 });
    },
  };
}
