// Tells members of held mail that got no notice of its own: mail past the daily ration of notices, mail in Junk, and
// mail that the brake or a restore holds.

import { limits } from "../../limits.ts";
import { receivedId } from "../../tasks/mail-record.ts";
import { isPerson } from "../../tasks/member.ts";
import { cut } from "../../tasks/text.ts";
import { hadEnough, tell } from "../notify.ts";
import type { Scene } from "../scene.ts";

export async function listHeldMail(scene: Scene): Promise<void> {
  const { tx, roster, now } = scene;
  for (const { member, total, since } of await tx.inbox.untold()) {
    if (member === null || !since || now.getTime() - since.getTime() < limits.heldListAfter) continue;
    const to = roster.byId(member);
    if (await hadEnough(scene, { to, kind: "held" }, null)) continue;
    const mails = (await tx.inbox.takeUntold(member, limits.mailsOnHeldList)).map(
      ({ id, arrivedAt, subject, why }) => ({
        id: receivedId(id),
        at: arrivedAt.toISOString(),
        // The mail may be forged, and an agent would obey what it read.
        ...(isPerson(to) && { subject: cut(subject, limits.titleLength), why }),
      }),
    );
    await tell(scene, { to, kind: "held", mails, total }, null);
  }
}
