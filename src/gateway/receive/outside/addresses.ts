// Which addresses in a member's mail are outsiders'.

import { limits } from "../../../limits.ts";
import type { Reading } from "../../../mail/read/reading.ts";
import { findKeys } from "../../../tasks/keys.ts";
import type { Mailbox } from "../../gateway.ts";
import { tagFor } from "../../gateway.ts";
import type { Scene } from "../../scene.ts";

export function addressedOutsiders(scene: Scene, mailbox: Mailbox, reading: Reading): string[] {
  // A list's own address is in both From and To.
  const recipients = [...reading.to, ...reading.cc].slice(0, limits.cluesPerMail).filter((one) => one !== reading.from);
  return recipients.filter((address) => isOutside(scene, mailbox, address));
}

/** What an outsider's mail quotes is that outsider's word, so only the first one down counts. */
export function quotedOutsiders(
  scene: Scene,
  mailbox: Mailbox,
  { forwarded, alsoForwarded, quoted }: Reading,
): string[] {
  const authors = [forwarded, ...alsoForwarded, quoted.find(({ from }) => !isInside(scene, mailbox, from))];
  return authors.flatMap((mail) => (mail && isOutside(scene, mailbox, mail.from) ? [mail.from] : []));
}

/** A quote may name its author with no address, and is then neither inside nor outside. */
export function isInside({ roster }: Scene, mailbox: Mailbox, address: string): boolean {
  return address !== "" && (tagFor(mailbox, address) !== null || roster.byMailbox(address).length > 0);
}

function isOutside(scene: Scene, mailbox: Mailbox, address: string): boolean {
  const isAddress = /^[\p{L}\p{N}._%+='-]{1,64}@[\p{L}\p{N}.-]{1,253}$/u.test(address);
  return isAddress && !isInside(scene, mailbox, address) && findKeys(address).length === 0;
}
