import fc from "fast-check";
import { expect, test } from "vitest";
import { actions, cast } from "../../support/actions.ts";
import { DAY, openOffice } from "../../support/office.ts";

const bounceOf = ({ messageId }) =>
  `From: MAILER-DAEMON@mx.test\r\nSubject: Undelivered Mail Returned to Sender\r\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\r\n\r\n--b\r\nContent-Type: message/delivery-status\r\n\r\nAction: failed\r\nStatus: 5.1.1\r\n\r\n--b\r\nContent-Type: text/rfc822-headers\r\n\r\nMessage-ID: ${messageId}\r\n\r\n--b--\r\n`;

async function perform(office, action, tasks) {
  const task = tasks.length > 0 && (await office.task(tasks.at(-1 - (action.task % tasks.length))));
  const actor = office[cast[action.actor]?.name ?? task?.[action.actor] ?? "muse"];
  const assignTo = cast[action.to]?.name;
  const post = (path, body) => actor.http("POST", `/v1/tasks${path}`, body);
  if (action.type === "add" || !task) {
    const added = await post("", { title: "Work", assignTo, parent: action.subtask ? task?.id : undefined });
    if (added.status === 201) tasks.push(added.body.id);
    return added;
  }
  if (action.type === "status") return post(`/${task.id}/status`, { ...action.change, assignTo, note: action.note });
  if (action.type === "rule") return post(`/${task.id}/approval`, { decision: action.decision });
  if (action.type === "note") return post(`/${task.id}/notes`, { note: "Words" });
  if (action.type === "remove") return office.owner.http("DELETE", `/v1/members/${cast[action.who].name}`);
  if (action.type === "lapse") return office.wait(DAY);
  // The owner is the last resort, so its mailbox is the one that is taken to work.
  const mails = ["owner", "muse"].includes(task.assignedTo) ? [] : await office[task.assignedTo].unread();
  const card = mails.findLast(({ kind, data }) => kind === "card" && data.identifier === task.id);
  return card && office.deliver(bounceOf(card));
}

async function expectTold(office, task) {
  const move = task.activity.findLast(({ type }) => ["created", "status", "approval"].includes(type));
  if (task.status === "done" || move.by === task.assignedTo) return;
  if (task.assignedTo === "muse") {
    const { tasks } = await office.muse.check({ assignedTo: "me", since: "c0", limit: 500 });
    return expect(tasks.map(({ id }) => id)).toContain(task.id);
  }
  const mails = (await office.outbox()).filter((mail) => mail.task === task.id && mail.at >= move.at);
  const told = mails.filter(
    ({ to, kind, state }) =>
      state === "sent" && ((to === task.assignedTo && kind === "card") || ["unreachable", "brake"].includes(kind)),
  );
  expect(told, `somebody was told of ${JSON.stringify(task)}`).not.toEqual([]);
}

test("no unfinished task waits with nobody told, and in the end none waits on an agent", {
  timeout: 180_000,
}, async () => {
  const property = fc.asyncProperty(actions(50), async (list) => {
    const office = await openOffice();
    try {
      await office.hire("dot", { emails: ["dot@agents.test"] });
      await office.owner.must("PATCH", "/v1/members/cipher", { takesWorkFrom: cast[3].takesWorkFrom });
      const tasks = [];
      for (const action of list) {
        office.skip(1000);
        expect((await perform(office, action, tasks))?.status ?? 200).toBeLessThan(500);
        await office.settle();
        for (const id of tasks.slice(-3)) await expectTold(office, await office.task(id));
      }
      for (let days = 0; days < 3; days++) await office.wait(DAY);
      for (const task of await Promise.all(tasks.map(office.task))) {
        await expectTold(office, task);
        const free = task.status === "open" && task.assignedTo === task.askedBy;
        if (task.status !== "done" && !free) expect(["owner", "sam"], JSON.stringify(task)).toContain(task.assignedTo);
      }
    } finally {
      await office.close();
    }
  });
  await fc.assert(property, { seed: 20261225, numRuns: 12, endOnFailure: true });
});
