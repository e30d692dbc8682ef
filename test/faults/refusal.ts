// The SMTP server will not take mail for one member, and has no trouble with the others.

import { openBystander, promptly } from "./bystander.ts";
import { AGENTS, addresses, openErrand } from "./errand.ts";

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
  const { site, chance, strike, busyUntil } = scene;
  const [refused, other] = chance.shuffled(AGENTS);
  const way = chance.pick(Object.keys(ways));
  // Once this card has come, the pause that an earlier fault left is over.
  await openBystander(scene, other);
  const rule = site.servers.smtp.rule({
    side: "client",
    pattern: new RegExp(`^RCPT TO:<${addresses[refused]}>`, "m"),
    ...ways[way],
  });
  try {
    for (let cards = 0; cards < CARDS; cards++) {
      const errand = openErrand(scene, chance);
      errand.expect("card", refused, await errand.add(refused));
    }
    await busyUntil("a refusal", () => rule.caught.length > 0);
    strike();
    const took = await promptly(scene, `a card past a recipient that refuses ${way}`, () =>
      openBystander(scene, other),
    );
    await busyUntil("a second try", () => way === "by silence" || rule.caught.length > 1);
    return { [way]: 1, refusals: rule.caught.length, "longest ms for another's card": took };
  } finally {
    rule.lift();
  }
}
