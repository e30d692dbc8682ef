import { expect, onTestFinished, vi } from "vitest";
import { eventsBetween } from "../../src/a2a/events.ts";
import { hasEnded, isAtRest } from "../../src/a2a/state.ts";
import { limits } from "../../src/limits.ts";
import { glance, next, refusal, rest, stateOf, test } from "./client.ts";

const watching = (door, count) => expect.poll(() => door.watchers).toBe(count);

test("a stream shows each step in order, and ends when input is required", async ({ office, agent }) => {
  const stream = agent.stream("Cut");
  expect(await next(stream)).toBe("task SUBMITTED");
  await office.muse.add("Another task");
  const card = await office.grok.nextCard();
  await office.grok.reply(card, "take");
  await office.grok.reply(card, "review: Cut, link below");
  expect(await rest(stream)).toEqual(["WORKING", "Result: Cut, link below", "INPUT_REQUIRED Cut, link below"]);
});

test("subscriptions go on through a review, and one that hangs up leaves the other", async ({
  office,
  door,
  agent,
}) => {
  const task = await agent.send("Cut");
  const leaving = new AbortController();
  const [one, other] = [agent.subscribe(task), agent.subscribe(task, leaving.signal)];
  expect([await next(one), await next(other)]).toEqual(["task SUBMITTED", "task SUBMITTED"]);
  await watching(door, 2);
  leaving.abort();
  await watching(door, 1);
  await office.grok.set(task, "need_review", { note: "First" });
  await office.muse.set(task, "in_progress", { note: "Shorter" });
  await office.grok.note(task, "Trimming");
  await office.grok.set(task, "need_review", { note: "Second" });
  await office.muse.set(task, "done");
  expect(await rest(one)).toEqual([
    ...["Result: First", "INPUT_REQUIRED First", "WORKING Shorter", "WORKING Trimming"],
    ...["Result: Second", "INPUT_REQUIRED Second", "COMPLETED"],
  ]);
  await watching(door, 0);
});

test("steps that are found in one look are each shown, up to the one that ends the stream", async ({ office }) => {
  const before = await office.muse.add("Cut", { assignTo: "grok" });
  await office.grok.set(before, "in_progress");
  await office.grok.set(before, "need_review", { note: "First" });
  const after = await office.muse.set(before, "in_progress", { note: "Shorter" });
  const seen = (isLast) => [...eventsBetween(before, after, "", isLast)].map(glance);
  expect(seen(isAtRest)).toEqual(["WORKING", "Result: First", "INPUT_REQUIRED First"]);
  expect(seen(hasEnded)).toEqual([...seen(isAtRest), "WORKING Shorter"]);
});

test("a blocking caller that hangs up loses nothing", async ({ office, door, agent }) => {
  const leaving = new AbortController();
  const said = { messageId: "m1", text: "Cut" };
  const waiting = refusal(agent.sendAndWait(said, leaving.signal));
  await watching(door, 1);
  leaving.abort();
  await waiting;
  await watching(door, 0);
  await office.grok.reply(await office.grok.nextCard(), "done: Cut");
  const task = await agent.sendAndWait(said);
  expect([task.id, stateOf(task)]).toEqual(["T-1", "COMPLETED"]);
  expect(office.logged.join()).not.toContain("failed");
});

test("stopping the server ends blocking calls and streams", async ({ door, agent }) => {
  const waiting = agent.sendAndWait("Cut");
  await watching(door, 1);
  const stream = rest(agent.stream("Grade"));
  await watching(door, 2);
  await door.stop();
  expect([stateOf(await waiting), await stream]).toEqual(["SUBMITTED", ["task SUBMITTED"]]);
});

test("a token that was replaced learns nothing more from its stream", async ({ office, agent }) => {
  const stream = agent.stream("Cut");
  await next(stream);
  await office.owner.must("POST", "/v1/members/muse/token");
  await office.grok.set({ id: "T-1" }, "done", { note: "Cut" });
  await expect(stream.next()).rejects.toThrow("unauthorized");
});

test("a silent call gives signs of life, which the official client passes over", async ({ office, door, agent }) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const wires = [];
  const realFetch = fetch;
  const tap = vi.spyOn(globalThis, "fetch").mockImplementation(async (...request) => {
    const response = await realFetch(...request);
    wires.push(response.clone().text());
    return response;
  });
  const waiting = agent.sendAndWait("Cut");
  await watching(door, 1);
  const stream = agent.subscribe({ id: "T-1" });
  await next(stream);
  vi.advanceTimersByTime(2 * limits.keepAlive);
  await office.grok.set({ id: "T-1" }, "done", { note: "Cut" });
  expect([stateOf(await waiting), await rest(stream)]).toEqual(["COMPLETED", ["Result: Cut", "COMPLETED Cut"]]);
  const [json, events] = (await Promise.all(wires)).sort();
  expect(json).toMatch(/^\n{2,}\{/);
  expect(events).toContain(": waiting\n\n: waiting\n\n");
  tap.mockRestore();
  vi.useRealTimers();
});
