// The lives that a task can have. Each ends the same way in whatever order its mail arrives, and stays under the brake.

import { AGENTS, LARGE } from "./errand.ts";

const AWAY = { subject: "Automatic reply: Out of office", headers: { "Auto-Submitted": "auto-replied" } };
const WORDS = { done: "done:", need_review: "review:", blocked: "blocked:" };

/** The agent takes the task, writes notes and gives a result, without waiting for any of them to be applied. */
async function work(errand, agent, card, status) {
  const { chance } = errand;
  const options = { keyless: chance.oneIn(3) };
  // A `take` that arrives after the result is only a note, so its line may be of either type.
  if (!chance.oneIn(4)) await errand.reply(agent, card, "take:", {}, options);
  for (let notes = chance.between(0, 4); notes > 0; notes--) {
    await errand.reply(agent, card, "", { type: "note" }, options);
  }
  return errand.reply(agent, card, WORDS[status], { type: "status", status }, options);
}

async function handOver(errand) {
  const [agent, other] = errand.chance.shuffled(AGENTS);
  return { agent, other, card: await errand.card(agent, await errand.add(agent)) };
}

export const stories = {
  "a large file": {
    weight: 0,
    async play(errand) {
      const { agent, card } = await handOver(errand);
      errand.ends("done", agent);
      await errand.reply(agent, card, "done:", { status: "done" }, { size: LARGE });
    },
  },
  done: {
    weight: 6,
    async play(errand) {
      const { agent, card } = await handOver(errand);
      errand.ends("done", agent);
      await Promise.all([work(errand, agent, card, "done"), errand.note()]);
    },
  },
  "reviewed over HTTP": {
    weight: 3,
    async play(errand) {
      const { agent, card } = await handOver(errand);
      errand.ends("need_review", "muse");
      await work(errand, agent, card, "need_review");
      await errand.reaches("need_review");
      await errand.set("done");
      errand.ends("done", agent);
    },
  },
  "blocked, then handed back": {
    weight: 2,
    async play(errand) {
      const { agent, card } = await handOver(errand);
      errand.ends("blocked", "muse");
      await work(errand, agent, card, "blocked");
      await errand.reaches("blocked");
      const back = await errand.set("in_progress");
      errand.ends("in_progress", agent);
      await errand.reply(agent, await errand.card(agent, back), "done:", { status: "done" });
      errand.ends("done", agent);
    },
  },
  "forwarded, and reviewed by mail": {
    weight: 3,
    async play(errand) {
      const agent = errand.chance.pick(AGENTS);
      const made = await errand.forward(agent);
      errand.expect("receipt", "sam", made);
      const result = await work(errand, agent, await errand.card(agent, made), "need_review");
      errand.ends("need_review", "sam");
      await errand.reply("sam", await errand.card("sam", result), "approve:", { status: "done" });
      errand.ends("done", agent);
    },
  },
  "reassigned at once, and left open": {
    weight: 1,
    async play(errand) {
      const [first, second] = errand.chance.shuffled(AGENTS);
      await errand.add(first);
      errand.expect("card", second, await errand.set("open", second));
      errand.ends("open", second);
    },
  },
  "an away reply and a stranger": {
    weight: 2,
    async play(errand) {
      const { agent, card } = await handOver(errand);
      await errand.reply(agent, card, "I am out of the office.", { type: "automatic" }, { fields: AWAY });
      await errand.intrude(card);
    },
  },
  bounced: {
    weight: 1,
    async play(errand) {
      await errand.add("ghost");
      errand.ends("blocked", "muse", "undeliverable");
    },
  },
};
