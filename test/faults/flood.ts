// Strangers' mail pours into the inbox and into Junk, among the members' own.

import { composed } from "../support/mail.ts";
import { openBystander, timed, waitFor } from "./bystander.ts";
import { AGENTS, LARGE } from "./errand.ts";
import { persist } from "./patience.ts";

/** A flood is a fifth of the run's mail, and at least this much. */
const LEAST = 200;

async function pour({ site: { servers }, ledger, chance, signal }, count) {
  for (let sent = 0; sent < count; sent++) {
    const entry = { marker: ledger.marker(), folder: chance.pick(["INBOX", "Junk"]) };
    const raw = await composed({
      from: `offer${sent}@elsewhere.test`,
      to: servers.address,
      subject: `Re: [T-${chance.between(1, 50)}] You have won ${entry.marker}`,
      text: `done: Claim your prize under ${entry.marker}`,
      attachments: chance.oneIn(200) ? [{ filename: "prize.bin", content: chance.bytes(LARGE) }] : [],
    });
    await persist("Dovecot to take junk", () => servers.append(raw, { folder: entry.folder }), { signal });
    ledger.junk.push(entry);
  }
}

export async function flood(scene) {
  const { ledger, chance, mails, strike, busyUntil } = scene;
  const bystander = await openBystander(scene, chance.pick(AGENTS));
  const count = Math.max(LEAST, Math.round(mails / 5));
  const before = ledger.mails.length;
  const replyInBoth = () => Promise.all([bystander.reply(), bystander.reply({ junk: true })]);
  await busyUntil("half of the flood", pour(scene, Math.floor(count / 2)));
  strike();
  const [took] = await Promise.all([
    timed(scene, "replies in the flood", replyInBoth),
    waitFor(scene, "the rest of the flood", pour(scene, Math.ceil(count / 2))),
  ]);
  return {
    "junk mails": count,
    "members' mails among them": ledger.mails.length - before,
    "longest ms for a reply": took,
  };
}
