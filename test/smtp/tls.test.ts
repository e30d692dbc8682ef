import tls from "node:tls";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parseServerUrl } from "../../src/rfc/mail-server.ts";
import { logIn } from "../support/log-in.ts";
import { realServers, startInProcess, startMailstack } from "../support/mail-servers.ts";

test.each(["imap", "smtp"])("%s does not log in when STARTTLS is needed and not offered", async (protocol) => {
  const servers = await startInProcess();
  onTestFinished(servers.stop);
  const server = parseServerUrl(servers[`${protocol}Url`], protocol);
  expect(await logIn(protocol, { ...server, tls: "starttls" })).toMatch(/STARTTLS/);
});

describe.skipIf(!realServers)("on Dovecot and Postfix", () => {
  let servers: object;
  beforeAll(async () => {
    servers = await startMailstack();
  });
  afterAll(() => servers.stop());

  test.each([
    ["imap", "implicit", "imaps"],
    ["imap", "starttls", "imap"],
    ["smtp", "implicit", "smtps"],
    ["smtp", "starttls", "submission"],
  ])("%s with %s TLS works only with a trusted certificate", async (protocol, kind, port) => {
    const server = { ...parseServerUrl(servers.imapUrl, "imap"), port: servers.tls.ports[port], tls: kind };
    expect(await logIn(protocol, server)).toMatch(/self.signed certificate/);

    // Node reads NODE_EXTRA_CA_CERTS only when it starts.
    const connect = tls.connect;
    const trusting = vi
      .spyOn(tls, "connect")
      .mockImplementation((options, ready) => connect({ ...options, ca: servers.tls.ca }, ready));
    onTestFinished(() => trusting.mockRestore());
    expect(await logIn(protocol, server)).toBeNull();
  });
});
