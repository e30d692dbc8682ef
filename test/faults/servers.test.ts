// What the harness relies on in its mail servers.

import { rename, utimes, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { realServers, startMailstack } from "../support/mail-servers.ts";
import { logIn } from "../support/mailstack.ts";
import { PATIENCE, persist, until } from "./patience.ts";

async function started() {
  const servers = await startMailstack();
  onTestFinished(servers.stop);
  return servers;
}

/** Leaves Dovecot halted, with one mail delivered and one in Postfix. */
async function strandSecondMail(servers) {
  // Postfix needs Dovecot to greet a client, so the sender connects first.
  const envelope = { from: "grok@agents.test", to: [servers.address] };
  await servers.send("Subject: One\n\nOne", envelope);
  await until("the first mail to go", async () => (await servers.queued()).length === 0);
  await servers.halt("dovecot");
  await servers.send("Subject: Two\n\nTwo", envelope);
}

describe.runIf(realServers)("the harness's mail servers", { timeout: 2 * PATIENCE }, () => {
  test("Postfix's queue has the mail that waits, and not a file that a stop left half made", async () => {
    const servers = await started();
    await writeFile(`${servers.directory}/queue/incoming/612808.9241`, "", { mode: 0o600 });
    expect(await servers.queued()).toEqual([]);

    await strandSecondMail(servers);
    await until("the second mail to wait", async () => (await servers.queued()).length === 1);

    await persist("Dovecot to start", () => servers.resume("dovecot"));
    await until("both to arrive", async () => (await servers.mailFor(servers.address)).length >= 2);
    await until("the queue to empty", async () => (await servers.queued()).length === 0);
  });

  test("Postfix takes up a mail that it has put back, though no other mail comes", async () => {
    const servers = await started();
    await strandSecondMail(servers);
    await servers.halt("postfix");

    // As Postfix does with a mail that it finds locked, but for three seconds and not sixty.
    const queue = `${servers.directory}/queue`;
    const [name] = await servers.queued();
    const [file, later] = [`${queue}/incoming/${basename(name)}`, new Date(Date.now() + 3000)];
    await rename(`${queue}/${name}`, file);
    await utimes(file, later, later);
    for (const server of ["dovecot", "postfix"]) await persist(`${server} to start`, () => servers.resume(server));
    await until("both to arrive", async () => (await servers.mailFor(servers.address)).length >= 2);
    await expect.poll(servers.queued).toEqual([]);
  });

  test("a busy session does not outlive Dovecot", async () => {
    const servers = await started();
    const client = await logIn(servers.tls.ports.imap, servers.address, "pass");
    await client.mailboxOpen("INBOX");
    await servers.halt("dovecot");
    // Left to itself, it would be served for 30 s.
    await expect
      .poll(() => client.status("Junk", { messages: true }).catch(() => false), { timeout: 20_000 })
      .toBe(false);
  });
});
