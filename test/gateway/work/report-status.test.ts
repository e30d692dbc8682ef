// A run report's `status:` line does the same to a task through every door.

import { describe, expect } from "vitest";
import { connect, test } from "../../a2a/client.ts";
import { signedIn } from "../../board/visitor.ts";
import { mcpClient } from "../../support/mcp.ts";

const [DONE, REVIEW, BLOCKED, DECLINED, WORKING, UNMOVED] = [
  { status: "done" },
  { status: "need_review" },
  { status: "blocked" },
  { status: "blocked", reason: "declined" },
  { status: "in_progress" },
  { status: "open" },
];

const lines = [
  ["done", DONE],
  ["**Done**", DONE],
  ["✅ done", DONE],
  ["completed", DONE],
  ["done (with the usual checks)", DONE],
  ["done, although one check fails", REVIEW],
  ["done, but the tests fail", REVIEW],
  ["done but the tests fail", REVIEW],
  ["done, pending legal", REVIEW],
  ["done - except for the credits", REVIEW],
  ["done, blocked on the deploy", REVIEW],
  ["done with concerns", REVIEW],
  ["needs review", REVIEW],
  ["done once legal agrees", UNMOVED],
  ["done, mostly", UNMOVED],
  ["done if the build passes", UNMOVED],
  ["done?", UNMOVED],
  ["50% done", UNMOVED],
  ["[ ] done", UNMOVED],
  ["~~done~~", UNMOVED],
  ["❌ done", UNMOVED],
  ["not done", UNMOVED],
  ["complete failure", UNMOVED],
  ["gave up after three tries", UNMOVED],
  ["done with the first half, the rest tomorrow", UNMOVED],
  ["completed\n\n# Handoff: the sound\nstatus: blocked", UNMOVED],
  ["done | blocked | paused\n\n# Handoff: the film\nstatus: done, but it is long", REVIEW],
  ["done. But the tests fail", REVIEW],
  ["done (2 concerns)", REVIEW],
  ["done (no longer blocked)", DONE],
  ["done | 12 tests pass", DONE],
  ["✅", DONE],
  ["review by owner", REVIEW],
  ["blocked on legal", BLOCKED],
  ["blocked (when the key arrives I go on)", BLOCKED],
  ["needs approval", { status: "blocked", reason: "approval" }],
  ["paused, but will resume", WORKING],
  ["blocked", BLOCKED],
  ["blocked, pending legal", BLOCKED],
  ["stuck", BLOCKED],
  ["abandoned", DECLINED],
  ["paused", WORKING],
];

const report = (line) => `# Handoff: the film\nstatus: ${line}\n\n## Done\n- Cut it to 30 seconds`;

/** Gives the holder each line on a task of its own, and what then stands for each. */
async function outcomes(office, holder, send) {
  const seen = [];
  for (const [line] of lines) {
    const task = await office.owner.add("Cut a film", { assignTo: holder.name });
    await send(task, report(line));
    const { status, reason } = await office.task(task);
    seen.push([line, { status, reason }]);
  }
  return seen;
}

describe("a report alone", () => {
  test("by mail", async ({ office }) => {
    const { grok } = office;
    expect(await outcomes(office, grok, async (task, text) => grok.reply(await grok.nextCard(task), text))).toEqual(
      lines,
    );
  });

  test("over HTTP", async ({ office }) => {
    const { muse } = office;
    expect(await outcomes(office, muse, (task, note) => muse.trySet(task, undefined, { note }))).toEqual(lines);
  });
});

describe("a report in a request that itself says done", () => {
  // A report that says that the work is not done contradicts the request, which is refused.
  const expected = lines.map(([line, outcome]) => [line, [DONE, REVIEW].includes(outcome) ? outcome : UNMOVED]);

  test("over HTTP", async ({ office }) => {
    const { muse } = office;
    expect(await outcomes(office, muse, (task, note) => muse.trySet(task, "done", { note }))).toEqual(expected);
  });

  test("over MCP", async ({ office }) => {
    const { call } = await mcpClient(office, office.muse);
    const send = ({ id }, note) => call("set_task_status", { task: id, status: "done", note });
    expect(await outcomes(office, office.muse, send)).toEqual(expected);
  });

  test("over A2A", async ({ office, door }) => {
    const agent = await connect(door.url, office.muse, "owner");
    const metadata = { intray: { status: "done" } };
    const send = ({ id }, text) => agent.send({ text, taskId: id, metadata }).catch(() => {});
    expect(await outcomes(office, office.muse, send)).toEqual(expected);
  });

  test("on the board", async ({ office }) => {
    const board = await signedIn(office, office.sam);
    const send = async ({ id }, note) =>
      board.post(`/tasks/${id}`, { ...(await board.form(`/tasks/${id}`)), offer: "done", note });
    expect(await outcomes(office, office.sam, send)).toEqual(expected);
  });

  test("in a mail's JSON part", async ({ office }) => {
    const { grok } = office;
    const send = async (task, note) => {
      const content = JSON.stringify({ task: task.id, status: "done", note });
      const attachments = [{ filename: "answer.json", contentType: "application/json", content }];
      await grok.reply(await grok.nextCard(task), "", { attachments });
    };
    expect(await outcomes(office, grok, send)).toEqual(expected);
  });

  test("is refused in words that name the cause", async ({ office }) => {
    const task = await office.sam.add("Cut a film", { assignTo: "muse" });
    const { body } = await office.muse.trySet(task, "done", { note: report("done once legal agrees") });
    expect(body).toMatchObject({ code: "invalid", detail: expect.stringContaining("a question or a condition") });
  });

  test.for(["done | blocked | abandoned | paused", "done, blocked or paused", "shipped", "done with the intro"])(
    "stands if the status line is %j, which names no status",
    async (line, { office }) => {
      const task = await office.sam.add("Cut a film", { assignTo: "muse" });
      expect((await office.muse.trySet(task, undefined, { note: report(line) })).body.code).toBe("invalid");
      expect((await office.muse.set(task, "done", { note: report(line) })).status).toBe("done");
    },
  );
});
