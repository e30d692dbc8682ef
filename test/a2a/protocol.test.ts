import { expect, vi } from "vitest";
import { startHttp } from "../../src/server/http.ts";
import { MB, MINUTE } from "../support/office.ts";
import { refusal, test } from "./client.ts";

const cardAt = (url, name) => fetch(`${url}/a2a/${name}/.well-known/agent-card.json`);

function post({ url }, { token }, body, { path = "/a2a/grok", version = "1.0" } = {}) {
  const headers = { Authorization: `Bearer ${token}`, "A2A-Version": version };
  return fetch(`${url}${path}`, { method: "POST", headers, body: body.method ? JSON.stringify(body) : body });
}

const call = (method, params) => ({ jsonrpc: "2.0", id: 7, method, params });
const send = (message, configuration) =>
  call("SendMessage", { message: { messageId: "m", parts: [{ text: "Cut" }], ...message }, configuration });

test("a card needs no token, and tells only the name", async ({ door }) => {
  const text = await (await cardAt(door.url, "GROK")).text();
  expect(JSON.parse(text)).toMatchObject({
    name: "grok",
    supportedInterfaces: [{ url: `${door.url}/a2a/grok`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: { token: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
    securityRequirements: [{ schemes: { token: {} } }],
  });
  expect(text).not.toContain("@");
});

test("an unknown or removed member is a plain 404", async ({ office, door }) => {
  await office.owner.must("DELETE", "/v1/members/cipher");
  for (const name of ["nobody", "me", "cipher"]) {
    const answers = [await cardAt(door.url, name), await post(door, office.muse, send(), { path: `/a2a/${name}` })];
    for (const answer of answers)
      expect([answer.status, await answer.text()]).toEqual([404, "There is no such agent."]);
  }
});

test("the public URL and the limits on tokens, size and rate apply", async ({ office }) => {
  const setup = { health: office.health, rate: { count: 2, span: MINUTE }, publicUrl: "https://intray.test/work" };
  const door = await startHttp(office.gateway, setup, "127.0.0.1", 0);
  const card = await (await cardAt(door.url, "grok")).json();
  const list = call("ListTasks");
  const answers = [
    await post(door, { token: "wrong" }, list),
    await post(door, { token: "wrong" }, list, { path: "/a2a/grok/" }),
    await post(door, office.muse, list, { path: "/a2a/grok/" }),
    await post(door, office.muse, list),
    await post(door, office.muse, list),
    await post(door, office.sam, " ".repeat(MB + 1)),
  ];
  await door.stop();
  expect(card.supportedInterfaces[0].url).toBe("https://intray.test/work/a2a/grok");
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 200, 200, 429, 413]);
});

test("a bad request gets the error that A2A names, and makes no task", async ({ office, door }) => {
  const cases = [
    [-32700, "{"],
    [-32600, "[]"],
    [-32600, "null"],
    [-32601, call("message/send", {})],
    [-32009, send(), { version: "" }],
    [-32009, send(), { version: "2.0" }],
    [-32001, call("GetTask", { id: "T-9" }), { version: "1.0.1" }],
    [-32001, send({ taskId: "T-9" })],
    [-32001, call("SubscribeToTask", { id: "T-9" })],
    [-32001, call("CancelTask", { id: "T-9" })],
    [-32003, call("GetTaskPushNotificationConfig", { taskId: "T-1" })],
    [-32003, send({}, { taskPushNotificationConfig: { url: door.url } })],
    [-32004, call("GetExtendedAgentCard")],
    [-32602, call("SendMessage", {})],
    [-32602, call("SendStreamingMessage", {})],
    [-32602, call("GetTask", {})],
    [-32602, call("GetTask", { id: "T-1", historyLength: -1 })],
    ...[
      { pageSize: 0 },
      { pageSize: 101 },
      { pageToken: "x" },
      { status: "done" },
      { statusTimestampAfter: "now" },
    ].map((query) => [-32602, call("ListTasks", query)]),
    ...[[], [null], [{}], [{ text: {} }], [{ raw: "no base64!" }], [{ text: "x".repeat(30_000) }]].map((parts) => [
      -32602,
      send({ parts }),
    ]),
    [-32602, send({ parts: Array(101).fill({ text: "x" }) })],
    [-32602, send({ messageId: "" })],
    ...["done", { titel: "Cut" }, { assignTo: "cipher" }].map((intray) => [-32602, send({ metadata: { intray } })]),
  ];
  for (const [code, body, options] of cases) {
    const { error } = await (await post(door, office.muse, body, options)).json();
    expect(error?.code, JSON.stringify(body).slice(0, 200)).toBe(code);
  }
  expect((await office.muse.check({})).tasks).toEqual([]);
});

test("a refusal says what could be sent instead", async ({ office, agent }) => {
  const task = await agent.send("Cut");
  await office.grok.set(task, "need_review", { note: "Cut" });
  const said = { taskId: task.id, text: "Hm", metadata: { intray: { status: "blocked" } } };
  expect(await refusal(agent.send(said))).toMatchObject({
    ...{ rpc: -32004, code: "invalid_move", status: "need_review", assignedTo: "muse" },
    message: expect.stringContaining('{"status":"done"}'),
  });
});

test("a fault is logged, and its words stay here", async ({ office, agent }) => {
  vi.spyOn(office.gateway.store, "transaction").mockRejectedValue(new Error("/secret/path"));
  for (const failing of [() => agent.send("Cut"), () => agent.stream("Cut").next()]) {
    const refused = await refusal(failing());
    expect(refused).toMatchObject({ rpc: -32603, code: "internal" });
    expect(refused.message).not.toContain("secret");
  }
  expect(office.logged.join()).toContain("/secret/path");
});
