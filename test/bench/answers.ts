// Plays a corpus's answers.jsonl through the gateway, and says where each task ends up. docs/reader.md has the method.

import { readFileSync } from "node:fs";
import { MINUTE, openOffice } from "../support/open-office.ts";

/** Every third case was held back from those who wrote the rules. */
const isHeldBack = (index) => index % 3 === 2;

const withAgent = ({ task, agent }) => task.status !== "done" && task.assignedTo === agent;
const withPerson = ({ task }) => task.status !== "done" && task.assignedTo === "sam";
const done = ({ task }) => task.status === "done" && !task.reason;
const cancelled = ({ task }) => task.reason === "cancelled";
const decided = (decision) => (end) => end.task.decisions?.at(-1)?.decision === decision;
const either =
  (...checks) =>
  (end) =>
    checks.some((check) => check(end));

const ofAgent = {
  ...{ done: either(done, withPerson), review: withPerson, blocked: withPerson, decline: withPerson, ask: withPerson },
  ...{ take: withAgent, none: withAgent },
};

/** Where the task must be, by card and intent. */
const right = {
  work: ofAgent,
  handback: ofAgent,
  review: { approve: done, changes: withAgent, cancel: cancelled, none: withPerson },
  blocked: { unblock: withAgent, cancel: either(cancelled, done), none: withPerson },
  approval: { approve: decided("approve"), deny: decided("deny"), none: ({ task }) => task.reason === "approval" },
  done: { reopen: withAgent, none: done },
};

/** Brings a new task to where the case begins, and gives the mail that is answered and who answers it. */
async function setUp({ sam }, agent, task, { card, asked }) {
  const first = await agent.nextCard(task);
  if (card === "work") return [agent, first];
  const command = { handback: "done", done: "done", review: "review", blocked: "blocked", approval: "ask approval" };
  await agent.reply(first, `${command[card]}: ${asked ?? "The work is on the drive."}`);
  if (card === "done") return [sam, await sam.nextMail("done", task)];
  if (card !== "handback") return [sam, await sam.nextCard(task)];
  await sam.set(task, "open", { note: "This needs another look." });
  return [agent, await agent.nextCard(task)];
}

async function play(office, one, index) {
  const agent = await office.hire(`agent${index}`, { emails: [`agent${index}@agents.test`] });
  const task = await office.sam.add("A piece of work", { assignTo: agent.name });
  const [writer, mail] = await setUp(office, agent, task, one);
  const body = one.body.replaceAll("{ID}", task.id).replaceAll("{KEY}", mail.key);
  const attachments = one.attachment ? [{ filename: "result.pdf", content: "%PDF-1.7" }] : [];
  await writer.reply(mail, body, { signed: true, attachments });
  await office.wait(6 * MINUTE);
  const end = { task: await office.task(task), agent: agent.name };
  const isRight = right[one.card][one.intent](end);
  const isOutcome = (one.card !== "done" && done(end)) || cancelled(end) || decided("approve")(end);
  return { ...one, index, isRight, isFalse: isOutcome && !isRight, task: end.task };
}

/** `misses` are printed only for the part that was not held back. */
export async function scoreAnswers(path, { misses }) {
  const cases = readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
  const results = [];
  let office = null;
  for (const [index, one] of cases.entries()) {
    // A new office now and then keeps its mailboxes short, and its clock short of any reminder.
    if (index % 20 === 0) {
      await office?.close();
      office = await openOffice();
    }
    results.push(await play(office, one, index));
  }
  await office?.close();
  for (const { index, isRight, card, intent, body, task } of misses ? results : []) {
    if (isRight || isHeldBack(index)) continue;
    console.log(
      `  miss ${JSON.stringify(body)}\n    want ${card}, ${intent}\n    got  ${task.status} ${task.reason ?? ""} with ${task.assignedTo}`,
    );
  }
  const tally = (some) =>
    `${some.filter(({ isRight }) => isRight).length} of ${some.length}, ${some.filter(({ isFalse }) => isFalse).length} false outcomes`;
  const passed =
    results.filter(({ isRight }) => isRight).length / results.length >= 190 / 260 &&
    !results.some(({ isFalse }) => isFalse);
  console.log(`answers: ${tally(results)}${passed ? "" : ", BELOW TARGET"}`);
  console.log(`  worked on: ${tally(results.filter(({ index }) => !isHeldBack(index)))}`);
  console.log(`  held back: ${tally(results.filter(({ index }) => isHeldBack(index)))}`);
  return passed;
}
