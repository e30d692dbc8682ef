import tls from "node:tls";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { AccessTokens } from "../../src/auth/access-tokens.ts";
import { logIn } from "../support/log-in.ts";
import { realServers, startMailstack } from "../support/mail-servers.ts";
import { startTokenServer } from "../support/token-server.ts";

describe.skipIf(!realServers)("XOAUTH2 on Dovecot and Postfix", () => {
  let time = 0;
  let issuer = null;
  let servers = null;
  beforeAll(async () => {
    issuer = await startTokenServer({ now: () => time });
    servers = await startMailstack({ introspectionUrl: `${issuer.url}/introspect` });
  });
  afterAll(() => servers.stop().then(issuer.stop));

  describe.each([
    ["imap", "implicit", "imaps"],
    ["imap", "starttls", "imap"],
    ["smtp", "implicit", "smtps"],
    ["smtp", "starttls", "submission"],
  ])("%s with %s TLS", (protocol, kind, port) => {
    function account(trust) {
      const connect = tls.connect;
      // Node reads NODE_EXTRA_CA_CERTS only when it starts.
      const spy = vi
        .spyOn(tls, "connect")
        .mockImplementation((options, ready) => connect({ ...options, ...trust }, ready));
      onTestFinished(() => spy.mockRestore());
      issuer.requests.length = 0;
      const client = issuer.client("client_credentials", issuer.clientSecret);
      const tokens = new AccessTokens(client, null, () => new Date(time), vi.fn());
      return { host: "127.0.0.1", port: servers.tls.ports[port], tls: kind, login: { user: servers.address, tokens } };
    }
    const shown = () => issuer.asked("/introspect").map(({ token }) => token);

    test("never shows a token that has expired", async () => {
      const server = account({ ca: servers.tls.ca });
      expect(await logIn(protocol, server)).toBeNull();
      time += 3_601_000;
      expect(await logIn(protocol, server)).toBeNull();
      expect(shown()).toEqual(issuer.secrets.slice(-2));
    });

    test("replaces a token that ended early", async () => {
      const server = account({ ca: servers.tls.ca });
      const dead = await server.login.tokens.get();
      issuer.expire();
      await logIn(protocol, server);
      expect(await logIn(protocol, server)).toBeNull();
      expect(shown()[0]).toBe(dead);
      expect(shown().at(-1)).not.toBe(dead);
    });

    test.each([
      ["is not trusted", () => ({}), /self.signed certificate/],
      ["is another host's", () => ({ ca: servers.tls.ca, servername: "other.test" }), /altnames/],
    ])("shows no token to a server whose certificate %s", async (_what, trust, words) => {
      expect(await logIn(protocol, account(trust()))).toMatch(words);
      expect(shown()).toEqual([]);
    });
  });
});
