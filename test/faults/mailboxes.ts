// The members' own mailboxes, read from Dovecot as mail arrives.

import { setTimeout as sleep } from "node:timers/promises";
import { opened } from "../support/mail.ts";
import { logIn } from "../support/mailstack.ts";
import { markersIn } from "./ledger.ts";

/** The same for every copy of a mail about one change, whatever its Message-ID. */
export const topicOf = ({ to, kind, task, marker }) => `${kind} to ${to} on ${task} about ${marker}`;

/** `addresses` has each member's, by name. */
export function watchMailboxes({ site: { servers } }, addresses) {
  const letters = [];
  const copies = new Map();
  const byQueueId = new Map();
  const byTopic = new Map();
  const readAt = {};
  let open = true;

  async function take(to, source) {
    const { kind, data, messageId, from, replyTo, subject, references, text, html, ...mail } = await opened(source);
    const [task] = markersIn(data?.name);
    const [marker] = markersIn(data?.change?.note);
    const letter = { to, kind, task, marker, messageId, at: Date.now() };
    copies.set(messageId, (copies.get(messageId) ?? 0) + 1);
    byQueueId.set(/\(Postfix\) with \w+ id (\w+)/.exec(source.toString("latin1", 0, 2000))?.[1], messageId);
    letters.push(letter);
    if (byTopic.has(topicOf(letter))) return;
    byTopic.set(topicOf(letter), {
      id: data?.identifier,
      messageId,
      from,
      to: mail.to,
      replyTo,
      subject,
      references,
      text,
      html,
    });
  }

  async function watch([name, address]) {
    let client = null;
    for (let uid = 0; open; await sleep(150)) {
      const startedAt = Date.now();
      let rows = [];
      try {
        if (!client?.usable) {
          client = await logIn(servers.tls.ports.imap, address, "pass");
          await client.mailboxOpen("INBOX", { readOnly: true });
        }
        await client.noop();
        if (client.mailbox.exists) rows = await client.fetchAll(`${uid + 1}:*`, { source: true }, { uid: true });
      } catch {
        client?.close();
        continue;
      }
      for (const row of rows.filter((one) => one.uid > uid)) {
        await take(name, row.source);
        uid = row.uid;
      }
      readAt[name] = startedAt;
    }
    client?.close();
  }

  const watching = Promise.all(Object.entries(addresses).map(watch));
  return {
    /** Every copy of every mail, in brief. */
    letters,
    /** The first copy of a mail that is due, with enough of it to answer. */
    find: (due) => byTopic.get(topicOf(due)),
    repeats: () => letters.length - copies.size,
    /** Whether the mail that Postfix queued under this id has come more than once. */
    cameAgain: (queueId) => copies.get(byQueueId.get(queueId)) > 1,
    readSince: (time) => Object.keys(addresses).every((name) => readAt[name] > time),
    async stop() {
      open = false;
      await watching;
    },
  };
}
