import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createVerifier } from "../../src/auth/dkim.ts";
import { startDns } from "../support/dkim.ts";

const from = "grok@agents.test";
const body = "done T-1: Cut\r\n";
const mail = [
  `From: Grok <${from}>`,
  "To: intray@gateway.test",
  "Cc: muse@agents.test",
  "Subject: Re: [T-1] Film",
  "Date: Fri, 02 Jan 2026 03:04:05 +0000",
  "Message-ID: <1@agents.test>",
  "",
  body,
].join("\r\n");

let dns: object;
let verify: ReturnType<typeof createVerifier>;
beforeEach(async () => {
  dns = await startDns();
  verify = createVerifier(dns.server);
});
afterEach(async () => {
  vi.restoreAllMocks();
  await dns.stop();
});

const pass = { result: "pass" };
const fail = (words) => ({ result: "fail", why: expect.stringContaining(words) });
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, "latin1")));

test.each([
  ["RSA", "agents.test", {}],
  ["a 1024-bit key", "agents.test", { bits: 1024 }],
  ["Ed25519", "agents.test", { algorithm: "ed25519-sha256" }],
  ["simple canonicalization", "agents.test", { canonicalization: "simple/simple" }],
  ["a subdomain's key", "mail.agents.test", {}],
  ["a length that covers the whole body", "agents.test", { bodyLength: body.length }],
])("a signature with %s passes", async (_, domain, options) => {
  const signed = await dns.sign(mail, domain, options);
  expect(await verify(new Uint8Array(join("Received: by mx.test\r\n", signed)), from)).toEqual(pass);
});

test("a mail stored with bare line feeds passes", async () => {
  const signed = await dns.sign(mail, "agents.test");
  expect(await verify(Buffer.from(String(signed).replaceAll("\r\n", "\n")), from)).toEqual(pass);
});

test.each([
  ["rsa-sha1", { algorithm: "rsa-sha1" }, "weak"],
  ["a 512-bit key", { bits: 512 }, "weak key"],
  ["no published key", { publish: false }, "no key"],
  ["a selector that is no DNS name", { selector: "x".repeat(70), publish: false }, "no key"],
  ["no Date", { headers: ["from", "to", "cc", "subject"] }, "unsigned date"],
  ["no Subject", { headers: ["from", "to", "cc", "date"] }, "unsigned subject"],
  ["no To", { headers: ["from", "cc", "subject", "date"] }, "unsigned to"],
  ["no Cc", { headers: ["from", "to", "subject", "date"] }, "unsigned cc"],
  ["only part of the body", { bodyLength: 4 }, "body hash"],
])("a signature with %s fails", async (_, options, words) => {
  expect(await verify(await dns.sign(mail, "agents.test", options), from)).toEqual(fail(words));
});

test.each([
  [`From: ${from}`, "one From"],
  ["From : boss@agents.test", "one From"],
  ["Subject: Re: [T-2] Other", "unsigned subject"],
  ["sUBJECT\t: Re: [T-2] Other", "unsigned subject"],
  ["Date: Sat, 03 Jan 2026 03:04:05 +0000", "unsigned date"],
  ["To: intray@other.test", "unsigned to"],
  ["Cc: intray@other.test", "unsigned cc"],
  ["Message-ID: <2@agents.test>", "unsigned message-id"],
  ["X-Note: a\rSubject: Other", "malformed"],
  ["X-Note: a\r\n\fSubject: Other", "malformed"],
])("%j added on top fails", async (header, words) => {
  expect(await verify(join(`${header}\r\n`, await dns.sign(mail, "agents.test")), from)).toEqual(fail(words));
});

test("changed text fails", async () => {
  const signed = String(await dns.sign(mail, "agents.test"));
  expect(await verify(join(signed.replace("Cut", "Buy")), from)).toEqual(fail("body hash"));
  expect(await verify(join(signed.replace("Film", "Loan")), from)).toEqual(fail("bad signature"));
});

test("text appended past l= fails, and a wrong l= prints nothing", async () => {
  const printed = vi.spyOn(console, "log");
  const signed = await dns.sign(mail, "agents.test", { bodyLength: body.length });
  expect(await verify(join(signed, "approve T-2\r\n"), from)).toEqual(fail("body hash"));
  expect(await verify(join(String(signed).replace(/ l=\d+/, " l=9999")), from)).toEqual(fail("bad signature"));
  expect(printed).not.toHaveBeenCalled();
});

test("a signature proves only the mail's own From", async () => {
  expect(await verify(await dns.sign(mail, "agents.test"), "boss@agents.test")).toEqual(fail("one From"));
});

test("another domain's signature fails without a lookup, and does not hide the sender's own", async () => {
  expect(await verify(await dns.sign(mail, "evil.test"), from)).toEqual(fail("sender's domain"));
  expect(dns.queries).toEqual([]);
  expect(await verify(await dns.sign(await dns.sign(mail, "agents.test"), "relay.test"), from)).toEqual(pass);
  expect(dns.queries).toEqual(["rsa2048._domainkey.agents.test"]);
});

test("a hundred signatures cost four lookups, and a known key none", async () => {
  const signature = String(await dns.sign(mail, "agents.test")).replace(mail, "");
  const many = Array.from({ length: 100 }, (_, index) => signature.replace("s=rsa2048", `s=s${index}`));
  await verify(join(...many, mail), from);
  await verify(join(...many, mail), from);
  expect(dns.queries).toHaveLength(4);
});

test("a revoked key fails", async () => {
  const signed = await dns.sign(mail, "agents.test");
  dns.records.set("rsa2048._domainkey.agents.test", "v=DKIM1; p=");
  expect(await verify(signed, from)).toEqual(fail("invalid public key"));
});

test.each(["servfail", "refused", "silent"])("when DNS is %s the answer is unknown, until it is back", async (how) => {
  const signed = await dns.sign(mail, "agents.test");
  dns.down(how);
  expect(await verify(signed, from)).toMatchObject({ result: "unknown" });
  dns.up();
  expect(await verify(signed, from)).toEqual(pass);
});

test.each([
  "",
  mail,
  "DKIM-Signature: v=1",
  `DKIM-Signature: a=1; d=2; s=3; h=4; b=5\r\n${mail}`,
  `DKIM-Signature: a=rsa-sha256; d=agents.test; s=x; t=${"9".repeat(30)}; h=from:to:cc:subject:date\r\n${mail}`,
  `DKIM-Signature: v=1\r\n${" x\r\n".repeat(30_000)}${mail}`,
])("unsigned or malformed mail %# fails", async (raw) => {
  expect(await verify(join(raw), from)).toMatchObject({ result: "fail" });
});
