// A mail from the gateway to itself.

import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Failure, Letter, Transport } from "../../gateway/ports.ts";
import { units } from "../../limits.ts";
import type { Reading } from "../../mail/read/reading.ts";
import { domainOf } from "../../rfc/address.ts";

export type Seen = { mail: Reading; junk: boolean };

/** `look` gives the newest mail in the folders that the server reads. */
export type Route = { address: string; transport: Transport; look(): Promise<Seen[]>; wait: number };

/** Undefined if the probe was sent and did not arrive in time. */
export async function probe(route: Route, to: string): Promise<Seen | Failure | undefined> {
  const letter = probeLetter(route.address, to);
  const sent = await route.transport.send(letter);
  if ("failed" in sent) return sent;
  const deadline = Date.now() + route.wait;
  for (;;) {
    const last = Date.now() >= deadline;
    // By subject, since a relay may replace the Message-ID. A bounce may repeat the subject, but not the sender.
    const seen = (await route.look()).find(
      ({ mail }) => mail.subject.includes(letter.subject) && mail.from === route.address,
    );
    if (seen || last) return seen;
    await setTimeout(units.SECOND / 2);
  }
}

function probeLetter(address: string, to: string): Letter {
  const id = randomUUID();
  const text = "intray doctor sent this to check the mailbox. It makes no task, and may be deleted.";
  return {
    from: { name: "Intray", address },
    to,
    subject: `Intray probe ${id}`,
    date: new Date(),
    messageId: `<${id}@${domainOf(address)}>`,
    references: [],
    // A running server takes no orders from mail with the first, and no away reply answers the second (RFC 3834).
    headers: { "X-Intray-Task": "none", "Auto-Submitted": "auto-generated" },
    text,
    html: `<p>${text}</p>`,
    jsonLd: "{}",
    files: [],
  };
}
