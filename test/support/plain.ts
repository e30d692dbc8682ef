// Steps that the tests of plain replies share.

import { MINUTE } from "./open-office.ts";

export const QUIET = 5 * MINUTE;

export const file = (filename) => ({ attachments: [{ filename, content: "shelf,41" }] });

export const set = (office, name, options) => office.owner.must("PATCH", `/v1/members/${name}`, options);

/** "need_review answered sam", for comparing at a glance. */
export async function stands(office, task) {
  const { status, reason, assignedTo } = await office.task(task);
  return [status, reason, assignedTo].filter(Boolean).join(" ");
}

export async function handed(office, { asker = office.sam, title = "Pay the January rent", ...fields } = {}) {
  const task = await asker.add(title, { assignTo: "grok", ...fields });
  return { task, card: await office.grok.nextCard(task) };
}

/** A signed reply, and the quiet time after it. */
export async function say(office, member, mail, words, fields) {
  const fate = await member.reply(mail, words, { signed: true, ...fields });
  await office.wait(QUIET);
  return fate;
}

/** A task that has come back to sam with these words of grok's, and sam's mail about it. */
export async function returned(office, words, fields) {
  const { task, card } = await handed(office, fields);
  await say(office, office.grok, card, words);
  return { task, first: card, card: await office.sam.nextMail(undefined, task) };
}
