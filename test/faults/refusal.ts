// The SMTP server will not take mail for one member, and has no trouble with the others.

import { openBystander, promptly } from "./bystander.ts";
import { AGENTS, addresses, openErrand } from "./errand.ts";
import { until } from "./patience.ts";

/** Enough to fill every batch and connection, if the program lets them. */
const CARDS = 12;

/** What follows the member's RCPT. Postfix itself gives the 450. */
const ways = {
  "by 421": { how: "answer", words: () => "421 4.7.0 Try again later\r\n" },
  "by 450": { how: "rewrite", words: ([command]) => command.replace("<", "<tempfail-") },
  "by a hang-up": { how: "cut" },
  "by silence": { how: "stall" },
};

export async function refuseRecipient(scene) {
  const { site, mailboxes, chance, strike, busyUntil, signal } = scene;
  const [refused, other] = chance.shuffled(AGENTS);
  const way = chance.pick(Object.keys(ways));
  // Once this card has come, the pause that an earlier fault left is over.
  await openBystander(scene, other);
  const rule = site.servers.smtp.rule({
    side: "client",
    pattern: new RegExp(`^RCPT TO:<${addresses[refused]}>`, "m"),
    ...ways[way],
  });
  const startedAt = Date.now();
  const due = [];
  const counts = { [way]: 1 };
  try {
    for (let cards = 0; cards < CARDS; cards++) {
      const errand = openErrand(scene, chance);
      due.push(errand.expect("card", refused, await errand.add(refused)));
    }
    await busyUntil("a refusal", () => rule.caught.length > 0);
    strike();
    counts["longest ms for another's card"] = await promptly(scene, `a card past a recipient that refuses ${way}`, () =>
      openBystander(scene, other),
    );
    await busyUntil("a second try", () => way === "by silence" || rule.caught.length > 1);
  } finally {
    rule.lift();
  }
  // A wait that doubles from a second is never much longer than the refusal has lasted.
  const lasted = Date.now() - startedAt;
  const allCame = () => until("the refused cards", () => due.every(mailboxes.find), { signal });
  const recovery = await promptly(scene, `the cards that were refused for ${lasted} ms`, allCame, lasted);
  return { ...counts, refusals: rule.caught.length, "longest ms to recover": recovery };
}
