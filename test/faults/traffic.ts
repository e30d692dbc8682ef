// Hires the members, and starts their stories.

import { chanceFor, dealt } from "./chance.ts";
import { clientFor } from "./client.ts";
import { addresses, OWNER_ADDRESS, openErrand } from "./errand.ts";
import { stories } from "./stories.ts";

/** About how many mails a story sends. */
const MAILS_PER_STORY = 4;
const MOST_AT_ONCE = 80;

const members = {
  muse: { role: "agent" },
  olive: { role: "owner", emails: [OWNER_ADDRESS] },
  scout: { role: "agent" },
  // Postfix accepts mail for this address, and then bounces it.
  ghost: { role: "agent", emails: ["unknown@agents.test"] },
  ...Object.fromEntries(
    Object.entries(addresses).map(([name, to]) => [name, { role: name === "sam" ? "person" : "agent", emails: [to] }]),
  ),
};

/** Gives each member's HTTP client, by name. */
export async function hire(run) {
  const http = { owner: clientFor(run, run.site.server.token) };
  for (const [name, fields] of Object.entries(members)) {
    http[name] = clientFor(run, (await http.owner.post("/v1/members", { name, ...fields })).token);
  }
  return http;
}

export function openTraffic(run, mails) {
  const { seed, ledger, signal } = run;
  const plan = dealt(chanceFor(seed, "stories"), stories, Math.max(mails, 1));
  const playing = new Set();
  let started = 0;

  function start() {
    const name = plan[started % plan.length];
    const story = stories[name]
      .play(openErrand(run, chanceFor(seed, `story ${started++}`)))
      .catch((error) => signal.aborted || ledger.troubles.push(`The story "${name}" broke off: ${error.message}`))
      .finally(() => playing.delete(story));
    playing.add(story);
  }

  return {
    playing,
    /** Starts enough stories to bring the mails sent to about `total`. Gives whether there was room for them all. */
    raiseTo(total) {
      const short = () => ledger.mails.length + playing.size * MAILS_PER_STORY < total;
      while (short() && playing.size < MOST_AT_ONCE) start();
      return !short();
    },
    /** One more story, for a fault that waits for something to strike. */
    nudge: () => playing.size < MOST_AT_ONCE && start(),
  };
}
