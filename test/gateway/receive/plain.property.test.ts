import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY, openOffice } from "../../support/office.ts";
import { file, QUIET, set } from "../../support/plain.ts";

// Each would settle something if a person wrote it, or is the kind of thing that agents write. None is a command.
const phrases = [
  ..."Looks good, thanks!|Yes, go ahead.|yes|No.|Cancel this, the open day is off|Cancel the whole thing|Go for it".split(
    "|",
  ),
  ..."The rent has been paid.|Which account?|I cannot go on.|I am still working on it.|On it!|Thanks!|Ja, passt so".split(
    "|",
  ),
  ...["Everything is finished and can be closed.", "Gateway restarting.", "It is as with T-1 and T-2.", ""],
];
const reply = fc.record({ words: fc.constantFrom(...phrases), withFile: fc.boolean(), waits: fc.boolean() });
const start = fc.constantFrom("open", "need_review", "blocked", "approval");
const member = fc.record({
  plain: fc.constantFrom(null, null, true, false),
  atOnce: fc.constantFrom(null, 1),
  wakeOnTake: fc.boolean(),
});

test("no plain replies by agents settle a task, and every such exchange ends", { timeout: 240_000 }, async () => {
  const seen = { passes: 0, bounded: 0 };
  const scripts = fc.array(reply, { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(
    fc.array(start, { minLength: 1, maxLength: 2 }),
    scripts,
    member,
    member,
    async (starts, script, doer, asker) => {
      const office = await openOffice();
      try {
        const { grok, cipher } = office;
        await set(office, "grok", doer);
        await set(office, "cipher", asker);
        const tasks = [];
        for (const status of starts) {
          const task = await cipher.add("Pay the rent", { assignTo: "grok" });
          const reason = status === "approval" ? status : undefined;
          if (status !== "open") await grok.set(task, reason ? "blocked" : status, { reason, note: "Words" });
          tasks.push(task);
        }

        // Both agents answer every mail, for as long as any comes.
        let replies = 0;
        for (let idle = 0; idle < 4; ) {
          const before = replies;
          for (const agent of [grok, cipher]) {
            for (const _ of await agent.unread()) {
              const { words, withFile, waits } = script[replies++ % script.length];
              await agent.reply(await agent.nextMail(), words, { signed: true, ...(withFile && file("a.csv")) });
              if (waits) await office.wait(QUIET);
            }
          }
          expect(replies, "the exchange ends").toBeLessThan(100 * tasks.length);
          idle = replies === before ? idle + 1 : 0;
          await office.wait(idle > 0 ? DAY : QUIET);
        }

        for (const { activity, decisions, assignedTo } of await Promise.all(tasks.map(office.task))) {
          expect(activity.filter(({ status }) => status === "done")).toEqual([]);
          expect([decisions, assignedTo]).toEqual([undefined, "owner"]);
          seen.passes += activity.filter(({ turnOf }) => turnOf).length;
          if (activity.some(({ note }) => note?.includes("back and forth"))) seen.bounded++;
        }
      } finally {
        await office.close();
      }
    },
  );
  await fc.assert(property, { seed: 20261227, numRuns: Number(process.env.FUZZ_RUNS ?? 12), endOnFailure: true });
  expect(seen.passes).toBeGreaterThan(20);
  expect(seen.bounded).toBeGreaterThan(0);
});
