import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { signedIn } from "../board/visitor.ts";
import { realServers, startInProcess, startMailstack } from "../support/mail-servers.ts";
import { install, openLiveOffice } from "../support/program.ts";
import { listen } from "../support/proxy.ts";
import { quick } from "../support/suite.ts";
import { startTokenServer } from "../support/token-server.ts";

quick.test("a reply that has only a relay's Message-ID finds its task", async () => {
  const servers = await startInProcess();
  const relay = new SMTPServer({
    ...{ disabledCommands: ["STARTTLS"], disableReverseLookup: true, authOptional: true, closeTimeout: 1 },
    async onData(stream, { envelope }, done) {
      const id = `0100018f-${randomUUID()}-000000`;
      const raw = (await buffer(stream)).toString().replace(/^Message-ID:.*/m, `Message-ID: <${id}@relay.test>`);
      await servers.send(raw, { from: envelope.mailFrom.address, to: envelope.rcptTo[0].address });
      done(null, `Ok ${id}`);
    },
  });
  relay.on("error", () => {});
  const INTRAY_SMTP_URL = `smtp://127.0.0.1:${await listen(relay.server)}`;
  onTestFinished(() => new Promise((resolve) => relay.close(resolve)));
  const office = await openLiveOffice({ start: () => servers }, { INTRAY_SMTP_URL, INTRAY_SEND_RATE: "30/m" });
  onTestFinished(office.close);

  const other = await office.muse.add("Write the titles", { assignTo: "grok" });
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const { messageId } = await office.grok.nextCard(task);
  expect(messageId).toMatch(/@relay\.test>$/);
  await expect.poll(async () => (await office.outbox()).filter(({ state }) => state === "queued")).toEqual([]);
  const fate = await office.grok.write({ subject: "My answer", inReplyTo: messageId, text: "done: It is cut" });
  expect(fate).toMatchObject({ fate: "applied", task: task.id });
  expect([(await office.task(task)).status, (await office.task(other)).status]).toEqual(["done", "open"]);
});

test.skipIf(!realServers)("a revoked grant shows everywhere, and after a new login no mail is lost", async () => {
  const issuer = await startTokenServer();
  onTestFinished(issuer.stop);
  const servers = await startMailstack({ introspectionUrl: `${issuer.url}/introspect` });
  const terminal = install();
  onTestFinished(terminal.remove);
  const settings = {
    INTRAY_ADDRESS: servers.address,
    INTRAY_PROVIDER: "microsoft",
    INTRAY_IMAP_URL: servers.imapUrl.replace(/\/\/.*@/, "//"),
    INTRAY_SMTP_URL: servers.smtpUrl.replace(/\/\/.*@/, "//"),
    INTRAY_OAUTH_CLIENT_ID: "intray",
    INTRAY_OAUTH_AUTH_URL: `${issuer.url}/device`,
    INTRAY_OAUTH_TOKEN_URL: `${issuer.url}/token`,
    INTRAY_LOG_LEVEL: "debug",
    DATABASE_URL: `${terminal.cwd}/intray.db`,
  };
  const login = await terminal.run(["login"], settings);
  expect(login).toMatchObject({ code: 0, stderr: expect.stringContaining("WDJB-MJHT") });
  const office = await openLiveOffice({ start: () => servers }, settings);
  onTestFinished(office.close);
  const { muse, grok } = office;
  const answered = await muse.add("Answered in the dark", { assignTo: "grok" });
  const card = await grok.nextCard(answered);
  await expect.poll(async () => (await office.outbox()).filter(({ state }) => state === "queued")).toEqual([]);

  issuer.revoke();
  servers.imap.reset();
  servers.smtp.reset();
  const waiting = await muse.add("Added in the dark", { assignTo: "grok" });
  await servers.append(await grok.draftReply(card, "done: It is cut"));
  const fix = expect.stringMatching(/revoked.*Run intray login/);
  await expect.poll(office.health).toEqual({ imap: "failing", smtp: "failing", login: fix });
  // The cookie comes with a redirect.
  const request = (path, init) => office.request(path, { ...init, redirect: "manual" });
  const board = await (await signedIn({ request }, office.owner)).get("/");
  expect([board.text, office.server.stderr]).toEqual([fix, fix]);

  expect((await terminal.run(["login"], settings)).code).toBe(0);
  await grok.nextCard(waiting);
  await expect.poll(async () => (await office.task(answered)).status).toBe("done");
  await expect.poll(office.health).toEqual({ imap: "ok", smtp: "ok" });
  const said = [office.server.stderr, office.server.stdout, login.stdout, login.stderr, board.text].join();
  expect(issuer.secrets.filter((secret) => said.includes(secret))).toEqual([]);
});
