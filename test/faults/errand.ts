// What members can do about one task. Each act is entered in the ledger, with a marker in its words.

import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { answerTo, clients, composed, forwarded } from "../support/mail.ts";
import { digestOf } from "./ledger.ts";
import { until } from "./patience.ts";

export const addresses = {
  grok: "grok@agents.test",
  cipher: "cipher@agents.test",
  quill: "quill@agents.test",
  sam: "sam@people.test",
};

/** Of a second owner, who has no part in any task and only hears of trouble. */
export const OWNER_ADDRESS = "olive@people.test";

export const AGENTS = ["grok", "cipher", "quill"];

/** More than one of the chunks in which mail and files are stored. */
export const LARGE = 1_300_000;

export async function upload({ http, ledger }, bytes) {
  const form = new FormData();
  form.set("file", new File([bytes], "footage.bin"));
  const { id } = await http.muse.post("/v1/files", form);
  ledger.uploads.push({ id, digest: digestOf(bytes) });
  return id;
}

export function openErrand(run, chance) {
  const { ledger, http, courier, mailboxes, site, signal } = run;
  const task = { marker: ledger.marker() };
  const title = `Cut the film ${task.marker}`;
  const waiting = { signal, patience: Infinity };

  async function write(path, fields, line, padding = "") {
    const marker = ledger.marker();
    const request = [path, { ...fields, note: `${padding}The footage is filed under ${marker}` }, randomUUID()];
    const answer = await http.muse.post(...request);
    ledger.writes.push({ marker, task: task.marker, by: "muse", line });
    // As a client does whose first answer was lost on the way.
    if (chance.oneIn(10) && !isDeepStrictEqual(await http.muse.post(...request), answer)) {
      ledger.troubles.push(`The repeat of the write ${marker} got another answer`);
    }
    task.id = answer.id;
    return marker;
  }

  async function mail(by, line, fieldsFor, { size = usualSize(chance), junk = false } = {}) {
    const marker = ledger.marker();
    const content = size > 0 && chance.bytes(size);
    const attachments = content ? [{ filename: "cut.bin", content }] : [];
    const from = addresses[by] ?? `${by}@elsewhere.test`;
    const raw = await composed({ from, to: site.servers.address, attachments, ...fieldsFor(marker) });
    const entry = { marker, task: task.marker, by, line, file: content ? digestOf(content) : undefined };
    ledger.mails.push(entry);
    await courier.post({ raw, from, junk, entry });
    return marker;
  }

  const errand = {
    chance,
    /** How the task should stand once all that was done so far has been applied. */
    ends(status, assignedTo, reason) {
      if (!task.ends) ledger.tasks.push(task);
      task.ends = { status, assignedTo, reason };
    },
    async add(assignTo) {
      const files = chance.oneIn(20) ? [await upload(run, chance.bytes(30_000))] : undefined;
      const marker = await write("/v1/tasks", { title, assignTo, files }, { type: "created" });
      errand.ends("open", assignTo);
      return marker;
    },
    note: (padding) => write(`/v1/tasks/${task.id}/notes`, {}, { type: "note" }, padding),
    set: (status, assignTo) => write(`/v1/tasks/${task.id}/status`, { status, assignTo }, { status }),
    forward(to) {
      errand.ends("open", to);
      const original = { from: "client@elsewhere.test", subject: title, text: "We need it by the spring." };
      const words = (marker) => `${to}, can you take this? It is filed under ${marker}`;
      return mail("sam", { type: "created" }, (marker) => ({ signed: true, ...forwarded(words(marker), original) }));
    },
    /** Proven by the card's key or, with `keyless`, only by the provider's signature. */
    reply(by, card, opening, line, { keyless, size, fields, junk } = {}) {
      const client = chance.pick(Object.keys(clients));
      const fieldsFor = (marker) => {
        const words = `${opening} The cut is filed under ${marker}`.trim();
        const answer = keyless
          ? { signed: true, subject: `Re: ${card.subject}`, text: words }
          : answerTo(card, words, client);
        return { ...answer, ...fields };
      };
      return mail(by, line, fieldsFor, { size, junk: junk ?? chance.oneIn(25) });
    },
    intrude: (card) =>
      mail("stranger", null, (marker) => ({ ...answerTo(card, `done: ${marker}`), subject: `Finished ${marker}` })),
    /** Enters a mail as due, without waiting for it. */
    expect(kind, to, marker) {
      const due = { to, kind, task: task.marker, marker, at: Date.now() };
      ledger.due.push(due);
      return due;
    },
    async card(to, marker) {
      const due = errand.expect("card", to, marker);
      const card = await until("a card", () => mailboxes.find(due), waiting);
      task.id = card.id;
      return card;
    },
    /** Whether the task's activity has this marker by now. */
    has: async (marker) => String(await http.muse.bytes(`/v1/tasks/${task.id}`)).includes(marker),
    async reaches(status) {
      const check = async () => (await http.muse.get(`/v1/tasks/${task.id}`)).status === status;
      await until(status, check, { ...waiting, every: 700 });
    },
  };
  return errand;
}

function usualSize(chance) {
  if (chance.oneIn(400)) return LARGE;
  return chance.oneIn(20) ? chance.between(1000, 60_000) : 0;
}
