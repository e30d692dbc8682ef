import { expect, vi } from "vitest";
import { Sender } from "../../../src/gateway/send/sender.ts";
import { DAY, MINUTE, SECOND, test } from "../../support/office.ts";

async function cardsAt(office, rate, count) {
  await office.settle();
  office.post.rate = rate;
  const tasks = [];
  for (let at = 0; at < count; at++) tasks.push(await office.muse.add(`Task ${at}`, { assignTo: "grok" }));
  return tasks;
}

test("mail waits for the rate, also in another instance, and is skipped if it becomes untrue", async ({ office }) => {
  const tasks = await cardsAt(office, { count: 2, span: MINUTE }, 4);
  expect(await office.grok.kinds()).toEqual(["card", "card"]);
  const next = await new Sender(office.gateway, office.post, office.health).step();
  expect(next - office.now()).toBe(MINUTE);

  await office.muse.set(tasks[2], "open", { assignTo: "muse" });
  await office.wait(MINUTE - SECOND);
  expect(await office.grok.unread()).toHaveLength(2);
  await office.wait(SECOND);
  const sent = (await office.grok.unread()).map(({ data }) => data.identifier);
  expect(sent.sort()).toEqual([0, 1, 3].map((at) => tasks[at].id));
});

test("a holder's time does not run while its card waits for the rate", async ({ office }) => {
  const [, task] = await cardsAt(office, { count: 1, span: 2 * DAY }, 2);
  await office.wait(1.5 * DAY);
  expect(await office.task(task)).toMatchObject({ status: "open", assignedTo: "grok" });
});

test("tries during an outage use none of the rate", async ({ office }) => {
  await cardsAt(office, { count: 2, span: DAY }, 2);
  const down = vi.spyOn(office.post.transport, "send").mockResolvedValue({ failed: "server", words: "Down" });
  await office.wait(MINUTE);
  down.mockRestore();
  await office.wait(MINUTE);
  expect(await office.grok.kinds()).toEqual(["card", "card"]);
});
