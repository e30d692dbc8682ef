// The IMAP server lists one mail of the inbox and will not hand it over.

import { opened } from "../support/mail.ts";
import { openBystander, waitFor } from "./bystander.ts";
import { AGENTS, OWNER_ADDRESS } from "./errand.ts";
import { persist, until } from "./patience.ts";

/** What follows each fetch that includes the mail. */
const ways = {
  "by NO": { how: "answer", words: ([, tag]) => `${tag} NO [SERVERBUG] The mail cannot be read\r\n` },
  "by a hang-up": { how: "cut" },
};

/** The mails that the program has passed, as an owner sees them. */
export async function withheldMail({ owner }) {
  const { mail } = await owner.get("/v1/mail?fate=failed&limit=500");
  return mail.filter(({ from }) => !from);
}

/** Of an IMAP sequence set, such as `4:9,12`. */
const uidsIn = (set) =>
  set.split(",").flatMap((range) => {
    const [first, last = first] = range.split(":").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first + at);
  });

/** Owners are told once an hour, so the mail may be about an earlier one. */
async function ownerWasTold({ servers }) {
  const letters = await Promise.all(
    (await persist("the owner's mail", () => servers.mailFor(OWNER_ADDRESS))).map(opened),
  );
  return letters.some(({ kind }) => kind === "withheld");
}

export async function withholdMail(scene) {
  const { site, http, chance, strike, busyUntil, signal } = scene;
  const soon = (what, check) => waitFor(scene, what, until(what, check, { signal, every: 200 }));
  const way = chance.pick(Object.keys(ways));
  const bystander = await openBystander(scene, chance.pick(AGENTS));
  await soon("earlier mail to be fetched", async () => (await withheldMail(http)).length === 0);
  const { uidNext } = await persist("the inbox", () => site.servers.asOwner(async (client) => client.mailbox));

  // It befalls any new mail that the program asks for, and not one that a rescan only reads again.
  let victim = null;
  const rule = site.servers.imap.rule({
    side: "client",
    after: /^\w+ EXAMINE "?INBOX/,
    pattern: /^(\w+) UID FETCH ([\d:,]+) .*BODY/,
    applies([, , set]) {
      const fresh = uidsIn(set).filter((uid) => uid >= uidNext);
      if (fresh.length > 0) victim ??= chance.pick(fresh);
      return fresh.includes(victim);
    },
    ...ways[way],
  });
  try {
    // While mail keeps coming, only a new connection opens the folder.
    site.servers.imap.reset();
    await busyUntil("a fetch to refuse", () => victim);
    strike();
    await soon("the mail to be listed as failed", async () => (await withheldMail(http))[0]);
    const refusals = rule.caught.length;
    await waitFor(scene, "a reply behind the mail", bystander.reply());
    await soon("another try", () => rule.caught.length > refusals);
    await soon("an owner to be told", () => ownerWasTold(site));
  } finally {
    rule.lift();
  }
  // The fault before this one may have had a mail passed too. If a rescan was only reading that one again, it leaves no
  // record once it is fetched. The ledger checks the fate of each.
  await soon("the mail to be fetched at last", async () => (await withheldMail(http)).length === 0);
  return { [way]: 1, refusals: rule.caught.length, "replies applied past it": 1 };
}
