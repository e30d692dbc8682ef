import { once } from "node:events";
import { createServer } from "node:net";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { AUTHSERV_ID, composed } from "../support/mail.ts";
import { realServers, serverKinds, startInProcess, startMailstack } from "../support/mail-servers.ts";
import { install } from "../support/program.ts";
import { listen } from "../support/proxy.ts";
import { quick } from "../support/suite.ts";

let intray = null;
beforeEach(() => {
  intray = install();
});
afterEach(() => intray.remove());

async function mailbox(starting = startInProcess()) {
  const servers = await starting;
  onTestFinished(servers.stop);
  const env = { INTRAY_ADDRESS: servers.address, INTRAY_IMAP_URL: servers.imapUrl, INTRAY_SMTP_URL: servers.smtpUrl };
  return { servers, env };
}

/** The findings by name, with the exit code and the names of those that failed. */
async function doctor(env, ...flags) {
  const { code, stdout, stderr } = await intray.run(["doctor", "--json", ...flags], env);
  const { ok, checks } = JSON.parse(stdout);
  const failed = checks.filter(({ result }) => result === "fail").map(({ check }) => check);
  expect([ok, code]).toEqual(failed.length > 0 ? [false, 1] : [true, 0]);
  return { ...Object.fromEntries(checks.map((finding) => [finding.check, finding])), failed, all: stdout + stderr };
}

test.each(serverKinds)("on $name it passes while the server runs, and its probes make no task", async ({ start }) => {
  const { servers, env } = await mailbox(start());
  const server = await intray.serve(env);
  await expect.poll(async () => (await (await fetch(`${server.url}/healthz`)).json()).imap).toBe("ok");

  const { code, stdout } = await intray.run(["doctor"], env);
  expect(code, stdout).toBe(0);
  expect(stdout.match(/^ok /gm)).toHaveLength(7);
  expect(stdout).toMatch(/^unknown +authentication .*cannot show/m);
  const fates = async () => (await intray.json("mail", "list")).mail.map(({ fate }) => fate);
  await expect.poll(fates).toEqual(["automatic", "automatic"]);
  expect((await intray.json("task", "list")).tasks).toEqual([]);
  expect(await servers.mailFor(servers.address)).toHaveLength(2);
});

quick.test("local mode passes with a warning, and bad settings or a bad database fail", async () => {
  expect(await doctor({})).toMatchObject({ failed: [], settings: { result: "warn" }, smtp: { result: "skipped" } });
  const settings = await doctor({ PORT: "eighty" });
  expect(settings).toMatchObject({ failed: ["settings"], settings: { detail: expect.stringContaining("PORT") } });
  const database = await doctor({ DATABASE_URL: intray.cwd });
  expect(database).toMatchObject({ failed: ["database"], database: { fix: expect.stringContaining("DATABASE_URL") } });
});

quick.test("a wrong password fails both logins, and is not shown", async () => {
  const { env } = await mailbox();
  const wrong = Object.entries(env).map(([name, value]) => [name, value.replace(":pass@", ":hunter2@")]);
  const found = await doctor(Object.fromEntries(wrong));
  expect(found.failed).toEqual(["mailbox", "smtp"]);
  for (const check of found.failed) expect(found[check].fix).toContain("INTRAY_PASSWORD");
  expect(found.all).not.toContain("hunter2");
});

quick.test.each([
  ["mailbox", "INTRAY_IMAP_URL"],
  ["smtp", "INTRAY_SMTP_URL"],
])("a closed port fails %s alone", async (check, name) => {
  const { env } = await mailbox();
  const closed = createServer();
  const port = await listen(closed);
  await once(closed.close(), "close");
  const found = await doctor({ ...env, [name]: env[name].replace(/\d+$/, port) });
  expect(found).toMatchObject({ failed: [check], "round trip": { result: "skipped" } });
  expect(found[check].fix).toContain(`host and port in ${name}`);
});

quick.test("TLS to a plain port names the scheme", async () => {
  const { env } = await mailbox();
  const found = await doctor(Object.fromEntries(Object.entries(env).map(([k, v]) => [k, v.replace("://", "s://")])));
  expect(found.failed).toEqual(["mailbox", "smtp"]);
  for (const check of found.failed) expect(found[check].fix).toContain("Check the scheme");
});

test.runIf(realServers)("an untrusted certificate is named", async () => {
  const { servers, env } = await mailbox(startMailstack());
  const secure = (url, port) => url.replace("://", "s://").replace(/\d+$/, port);
  const { imaps, smtps } = servers.tls.ports;
  const urls = { INTRAY_IMAP_URL: secure(servers.imapUrl, imaps), INTRAY_SMTP_URL: secure(servers.smtpUrl, smtps) };
  const found = await doctor({ ...env, ...urls });
  expect(found.failed).toEqual(["mailbox", "smtp"]);
  for (const check of found.failed) expect(found[check].fix).toContain("NODE_EXTRA_CA_CERTS");
});

quick.test("no IDLE is a warning, and no plus addressing a failure until it is turned off", async () => {
  const { env } = await mailbox(startInProcess({ idle: false, plus: false }));
  const found = await doctor(env);
  expect(found).toMatchObject({ failed: ["plus addressing"], idle: { result: "warn" } });
  expect(found["plus addressing"].fix).toContain("INTRAY_PLUS_ADDRESSING=off");
  expect((await doctor({ ...env, INTRAY_PLUS_ADDRESSING: "off" })).failed).toEqual([]);
});

quick.test("a probe that lands in another mailbox fails the round trip", async () => {
  const { env } = await mailbox();
  const found = await doctor({ ...env, INTRAY_ADDRESS: "other@gateway.test" }, "--wait", "1");
  expect(found).toMatchObject({ failed: ["round trip"], "plus addressing": { result: "skipped" } });
});

quick.test("the provider's header is judged on mail from another domain", async () => {
  const { servers, env } = await mailbox();
  await servers.append(await composed({ from: "sam@people.test", to: servers.address, text: "Hi", signed: true }));
  const under = async (id) => (await doctor({ ...env, INTRAY_AUTHSERV_ID: id })).authentication;
  expect(await under(AUTHSERV_ID)).toMatchObject({ result: "ok", detail: expect.stringContaining("which proves") });
  expect(await under("")).toMatchObject({ result: "warn", fix: expect.stringContaining(`ID=${AUTHSERV_ID}`) });
  expect(await under("other.test")).toMatchObject({ result: "fail" });
});
