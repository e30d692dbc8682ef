import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import nodemailer from "nodemailer";
import { afterEach, beforeEach, expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { keep } from "../../src/local/keep.ts";
import { startLocalServer } from "../../src/local/server.ts";
import { mail, memoryIntake, memoryLog } from "../support/memory-intake.ts";

let options: object;
let intake: object;
let server: object;
let kept: object[];

beforeEach(async () => {
  intake = memoryIntake();
  kept = [];
  const folder = await mkdtemp(join(tmpdir(), "intray-local-"));
  options = { address: "intray@localhost", intake, folder, onKept: (each) => kept.push(each), log: memoryLog() };
  server = await startLocalServer({ ...options, port: 0 });
});
afterEach(async () => {
  await server.stop();
  await rm(options.folder, { recursive: true });
});

function send(raw, to, auth) {
  const client = nodemailer.createTransport({ host: "127.0.0.1", port: server.port, auth });
  return client.sendMail({ envelope: { from: "grok@localhost", to }, raw });
}

test("mail for the gateway is stored before it is accepted, under any tag, case and login", async () => {
  await send(mail("one"), ["Intray+Grok@LOCALHOST"], { user: "any", pass: "thing" });
  const raw = Buffer.concat([Buffer.from("Delivered-To: Intray+Grok@localhost\r\n"), mail("one")]);
  expect(intake.arrivals).toEqual([{ raw, size: raw.length, arrivedAt: expect.any(Date), origin: "local" }]);
  expect(kept).toEqual([]);
});

test("a saved mail whose lines end in CR is stored with line feeds", async () => {
  const socket = connect(server.port, "127.0.0.1");
  const lines = [
    "HELO test",
    "MAIL FROM:<grok@localhost>",
    "RCPT TO:<intray@localhost>",
    "DATA",
    "Subject: one\r\rdone\r\n.",
    "QUIT",
  ];
  for await (const _ of createInterface(socket)) if (lines.length > 0) socket.write(`${lines.shift()}\r\n`);
  expect(String(intake.arrivals[0].raw).trimEnd()).toBe("Delivered-To: intray@localhost\r\nSubject: one\n\ndone");
});

test("mail that cannot be stored is put off", async () => {
  intake.beforeStore = () => Promise.reject(new Error("disk full"));
  await expect(send(mail("one"), ["intray@localhost"])).rejects.toMatchObject({ responseCode: 451 });
});

test("other recipients each get a file", async () => {
  await send(mail("one"), ["Muse@localhost", "intray@localhost", "intray@elsewhere.test"]);
  expect(intake.subjects()).toEqual(["one"]);
  expect(await readdir(options.folder)).toEqual(["intray@elsewhere.test", "muse@localhost"]);
  expect(await readFile(kept[0].path)).toEqual(mail("one"));
});

test("oversized mail is stored as headers for the gateway, and refused for others", async () => {
  const huge = mail("huge", limits.mailBytes);
  await send(huge, ["intray@localhost"]);
  expect(String(intake.arrivals[0].raw)).toMatch(/^Delivered-To: .*Subject: huge\r\n\r\n$/s);
  expect(intake.arrivals[0].size).toBe(huge.length + "Delivered-To: intray@localhost\r\n".length);
  await expect(send(huge, ["muse@localhost"])).rejects.toMatchObject({ responseCode: 552 });
});

test("file names sort by arrival", async () => {
  const paths = await Promise.all(Array.from({ length: 20 }, () => keep(options.folder, "a@b", mail("x"))));
  expect(paths.toSorted()).toEqual(paths);
});

test("no recipient leads out of the folder, or into another's directory", async () => {
  const recipients = ["..", ".", "../../x@y", "a/b@y", "a\\b@y", "a_b@y", "/etc@y", "a\0@y", `${"x".repeat(300)}@y`];
  for (const to of recipients) expect(dirname(dirname(await keep(options.folder, to, mail("x"))))).toBe(options.folder);
  expect(await readdir(options.folder)).toHaveLength(recipients.length);
});

test("stopping answers the mail that is being stored", async () => {
  intake.beforeStore = async () => {
    server.stop();
    await keep(options.folder, "meanwhile@localhost", mail("x"));
  };
  await expect(send(mail("one"), ["intray@localhost"])).resolves.toMatchObject({ rejected: [] });
});

test("a port in use is named, with the fix", async () => {
  await expect(startLocalServer({ ...options, port: server.port })).rejects.toThrow(
    `127.0.0.1:${server.port}: it is in use. Set INTRAY_LOCAL_SMTP_PORT`,
  );
});
