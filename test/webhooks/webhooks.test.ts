import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { describe, expect, onTestFinished } from "vitest";
import { WebhookSender } from "../../src/gateway/send/webhooks.ts";
import { createWebhooks } from "../../src/webhooks/call.ts";
import { isPublicAddress } from "../../src/webhooks/public-address.ts";
import { DAY, HOUR, MINUTE, test } from "../support/office.ts";
import { listen } from "../support/proxy.ts";

/** Answers with its `status`, or never if that is null. */
async function receiver(status = 200) {
  const hook = { status, calls: [], types: () => hook.calls.map(({ body }) => JSON.parse(body).type) };
  const server = createServer(async (request, response) => {
    hook.calls.push({ path: request.url, headers: request.headers, body: await text(request) });
    if (hook.status) response.writeHead(hook.status, { Location: "/elsewhere" }).end();
  });
  onTestFinished(() => server.close().closeAllConnections());
  hook.port = await listen(server);
  return Object.assign(hook, { url: `http://127.0.0.1:${hook.port}/wake` });
}

const hook = (office, name, { url }) => office.owner.must("PATCH", `/v1/members/${name}`, { webhook: url });
const call = (url) => ({ url, secret: "whsec_c2VjcmV0", id: "msg_1", at: new Date(), body: "{}" });
const running = new AbortController().signal;

test("a member is woken when it would be mailed, by a signed call with no words and no key", async ({ office }) => {
  const muse = await receiver();
  const { webhookSecret } = await hook(office, "muse", muse);
  const task = await office.sam.add("Secret title", { assignTo: "muse" });
  await office.sam.note(task, "Secret note");
  await office.wait(4 * HOUR);
  expect(muse.types()).toEqual(["task.card", "task.note", "task.reminder"]);
  const [{ headers, body }] = muse.calls;
  expect(JSON.parse(body)).toEqual({
    type: "task.card",
    timestamp: task.createdAt,
    data: { member: "muse", task: "T-1", status: "open", assignedTo: "muse" },
  });
  const signed = new Webhook(webhookSecret).sign(
    headers["webhook-id"],
    new Date(headers["webhook-timestamp"] * 1000),
    body,
  );
  expect(headers["webhook-signature"]).toBe(signed);
  expect(JSON.stringify(muse.calls) + office.logged).not.toMatch(/Secret|whsec|\bk[2-7][a-z2-7]{19}\b/);
});

test("a guest's call about a task that it has lost does not say who has it now", async ({ office }) => {
  const vera = await receiver();
  await office.hire("vera", { role: "guest", webhook: vera.url });
  const task = await office.sam.add("Print the flyers", { assignTo: "vera" });
  await office.settle();
  await office.vera.set(task, "in_progress");
  await office.sam.set(task, "open", { assignTo: "grok" });
  await office.settle();
  expect(vera.types()).toEqual(["task.card", "task.withdrawn"]);
  expect(JSON.stringify(vera.calls)).not.toContain("grok");
});

test("only an owner sets or sees a webhook, and its secret is shown once", async ({ office }) => {
  const url = "https://muse.example.com/wake?secret=1";
  expect((await office.muse.http("PATCH", "/v1/members/muse", { webhook: url })).status).toBe(403);
  expect((await office.owner.http("PATCH", "/v1/members/muse", { webhook: "file:///etc/passwd" })).status).toBe(422);
  expect((await hook(office, "muse", { url })).webhookSecret).toMatch(/^whsec_/);
  expect((await office.sam.http("GET", "/v1/members")).text).not.toContain("example.com");
  const { text: shown } = await office.owner.http("GET", "/v1/members");
  expect([shown.includes(url), shown.includes("whsec")]).toEqual([true, false]);
});

test("a receiver that is down gets its calls later, in order and under the same id, and the mail goes meanwhile", async ({
  office,
}) => {
  const grok = await receiver(503);
  await hook(office, "grok", grok);
  const task = await office.sam.add("Film", { assignTo: "grok" });
  await office.sam.note(task, "Hurry");
  expect(await office.grok.kinds()).toEqual(["card", "note"]);
  grok.status = 204;
  await office.wait(MINUTE);
  expect(grok.types()).toEqual(["task.card", "task.card", "task.note"]);
  expect(new Set(grok.calls.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
});

test("a call that never gets through is given up, and does not move the task", async ({ office }) => {
  await hook(office, "sam", await receiver(500));
  const task = await office.muse.add("Film", { assignTo: "sam" });
  await office.wait(3 * DAY);
  expect((await office.outbox()).find(({ webhook }) => webhook)).toMatchObject({
    state: "failed",
    reason: "It answered 500.",
  });
  expect((await office.task(task)).status).toBe("open");
});

test("a receiver that hangs delays no other, and its call survives a stop", async ({ office }) => {
  const [hanging, quick] = [await receiver(null), await receiver()];
  await hook(office, "muse", hanging);
  await hook(office, "grok", quick);
  for (const assignTo of ["muse", "muse", "grok", "grok"]) await office.sam.add("Film", { assignTo });
  const webhookSender = new WebhookSender(office.gateway, createWebhooks(true), () => {});
  await expect.poll(() => webhookSender.step().then(() => [hanging.calls.length, quick.calls.length])).toEqual([1, 2]);
  await webhookSender.stop();
  hanging.status = 200;
  await office.wait(MINUTE);
  expect(hanging.calls).toHaveLength(3);
});

describe("a call", () => {
  test("ends at its deadline", async () => {
    expect(await createWebhooks(true, 50).call(call((await receiver(null)).url), running)).toMatchObject({
      failed: "later",
      words: expect.stringContaining("no answer"),
    });
  });

  test("follows no redirect, and is not repeated after a 410", async () => {
    const moved = await receiver(307);
    expect((await createWebhooks(true).call(call(moved.url), running)).words).toContain("Redirects are not followed");
    expect(moved.calls.map(({ path }) => path)).toEqual(["/wake"]);
    expect((await createWebhooks(true).call(call((await receiver(410)).url), running)).failed).toBe("refused");
  });

  test("does not reach a loopback receiver unless that is allowed, however its address is written", async () => {
    const { port, calls } = await receiver();
    for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
      const result = await createWebhooks(false).call(call(`http://${host}:${port}/`), running);
      expect(result, host).toEqual({
        failed: "refused",
        words: expect.stringContaining("INTRAY_WEBHOOK_ALLOW_PRIVATE"),
      });
    }
    expect(calls).toEqual([]);
  });
});

test("the address guard passes public addresses only", () => {
  const special =
    "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255";
  const special6 =
    ":: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fdaa::3 fe80::1 fec0::1 ff02::1 nonsense";
  expect(`${special} ${special6}`.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["93.184.215.14", "172.32.0.1", "2606:2800:21f::1", "::ffff:93.184.215.14"].every(isPublicAddress)).toBe(true);
});
