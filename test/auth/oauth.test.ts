import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { AccessTokens } from "../../src/auth/access-tokens.ts";
import { deviceFlow } from "../../src/auth/device-flow.ts";
import { loopbackFlow } from "../../src/auth/loopback-flow.ts";
import { keptGrant } from "../../src/gateway/operate/oauth-grant.ts";
import { serverWords } from "../../src/rfc/mail-server.ts";
import { openSqlite } from "../../src/store/drivers/sqlite.ts";
import { install } from "../support/program.ts";
import { startTokenServer } from "../support/token-server.ts";

const MINUTE = 60_000;
let server = null;
let time = 0;
beforeEach(async () => {
  server = await startTokenServer({ now: () => time });
});
afterEach(() => server.stop());

describe("access tokens", () => {
  let grant = null;
  let store = null;
  let problem = null;
  beforeEach(async () => {
    const folder = install();
    store = await openSqlite(`${folder.cwd}/intray.db`);
    grant = keptGrant({ store }, "intray@gateway.test", { tokenUrl: "http://127.0.0.1/token" });
    await grant.keep(server.issue().refresh_token);
    return () => store.close().then(folder.remove);
  });
  const instance = (client = server.client("device")) =>
    new AccessTokens(
      client,
      grant,
      () => new Date(time),
      (words) => (problem = words),
    );

  test("are shared, and renewed before they expire", async () => {
    const tokens = instance();
    const [first, second] = await Promise.all([tokens.get(), tokens.get()]);
    time += 54 * MINUTE;
    expect([second, await tokens.get()]).toEqual([first, first]);
    expect(server.asked("/token")).toHaveLength(1);
    time += 2 * MINUTE;
    expect(await tokens.get()).not.toBe(first);
  });

  test("last through an outage of the token server until they expire, which blames no grant", async () => {
    const tokens = instance();
    const first = await tokens.get();
    server.down = true;
    time += 56 * MINUTE;
    expect(await tokens.get()).toBe(first);
    time += 5 * MINUTE;
    await expect(tokens.get()).rejects.toThrow(/No access token from 127.*503/);
    expect(problem).toBeUndefined();
  });

  test("an instance goes on with the refresh token that another rotated while it asked", async () => {
    const stale = await grant.find();
    await instance().get();
    vi.spyOn(grant, "find").mockResolvedValueOnce(stale);
    expect(await instance().get()).toMatch(/^access-/);
  });

  test("a rotated refresh token outlives a database that is down for a moment", async () => {
    const tokens = instance();
    vi.spyOn(grant, "keep").mockRejectedValueOnce(new Error("The disk is full"));
    await tokens.get();
    await tokens.get();
    expect(await instance().get()).toMatch(/^access-/);
  });

  test("a rotation does not undo a newer login", async () => {
    const old = await grant.find();
    await grant.keep("from a new login");
    await grant.keep("rotated", old);
    expect(await grant.find()).toBe("from a new login");
  });

  test("a refresh token is kept for its own address and issuer, and sent to no other", async () => {
    const kept = await grant.find();
    const client = server.client("device");
    const moved = keptGrant({ store }, "intray@gateway.test", { tokenUrl: "https://issuer.test/token" });
    await expect(
      new AccessTokens(
        client,
        moved,
        () => new Date(time),
        () => {},
      ).get(),
    ).rejects.toThrow(/Run intray login/);
    expect(server.asked("/token")).toEqual([]);
    expect(await keptGrant({ store }, "other@gateway.test", client).find()).toBeUndefined();
    await moved.keep("from the new issuer");
    expect([await grant.find(), await moved.find()]).toEqual([kept, "from the new issuer"]);
  });

  test("a revoked grant names the fix and no token, until a new login", async () => {
    const tokens = instance();
    server.revoke();
    await expect(tokens.get()).rejects.toThrow(/Run intray login.*invalid_grant \(\[secret\] is revoked/);
    expect(problem).toMatch(/revoked.*Run intray login\.$/);
    await grant.keep(server.issue().refresh_token);
    await tokens.get();
    expect(problem).toBeUndefined();
  });

  test("client credentials need the right secret, and no login", async () => {
    expect(await instance(server.client("client_credentials", server.clientSecret)).get()).toMatch(/^access-/);
    await expect(instance(server.client("client_credentials", "wrong")).get()).rejects.toThrow("invalid_client");
    expect(problem).toContain("INTRAY_OAUTH_CLIENT_ID");
  });

  test("are taken out of a server's words, plain or in base64", async () => {
    const tokens = instance();
    const token = await tokens.get();
    const echo = `535 ${token} in AUTH XOAUTH2 ${btoa(`user=a\x01auth=Bearer ${token}`)}`;
    expect(serverWords(echo, { login: { user: "a", tokens } })).toBe("535 [token] in AUTH XOAUTH2 [token]");
  });
});

describe("the loopback flow", () => {
  function begin() {
    return new Promise((resolve) => {
      const done = loopbackFlow(server.client("loopback"), "a@gateway.test", (url, paste) =>
        resolve({ url, paste, done }),
      );
      done.catch(() => {});
    });
  }

  test("proves itself by PKCE, and passes over a request with another state", async () => {
    const { url, done } = await begin();
    const redirect = new URL(url).searchParams.get("redirect_uri");
    expect((await fetch(`${redirect}/?code=stray&state=other`)).status).toBe(400);
    expect(await (await fetch(url)).text()).toContain("close this page");
    expect((await done).refresh_token).toMatch(/^refresh-/);
  });

  test("takes the pasted address of a browser on another machine", async () => {
    const { url, paste, done } = await begin();
    expect(paste("what?")).toBe(false);
    expect(paste((await fetch(url, { redirect: "manual" })).headers.get("Location"))).toBe(true);
    expect((await done).refresh_token).toMatch(/^refresh-/);
  });

  test("ends when the person says no", async () => {
    server.deny = true;
    const { url, done } = await begin();
    await fetch(url);
    await expect(done).rejects.toMatchObject({ error: "access_denied" });
  });
});

describe("the device flow", () => {
  test("waits for the person, and slows down when told", async () => {
    server.deviceAnswers = ["authorization_pending", "slow_down"];
    const [show, wait] = [vi.fn(), vi.fn()];
    expect((await deviceFlow(server.client("device"), show, wait)).refresh_token).toMatch(/^refresh-/);
    expect(show).toHaveBeenCalledWith(`${server.url}/enter`, "WDJB-MJHT");
    expect(wait.mock.calls.flat()).toEqual([10, 10, 5010]);
  });

  test("ends when the person says no, or the code expires", async () => {
    const signIn = () => deviceFlow(server.client("device"), vi.fn(), vi.fn());
    server.deviceAnswers = ["access_denied"];
    await expect(signIn()).rejects.toMatchObject({ error: "access_denied" });
    server.deviceAnswers = Array(10).fill("slow_down");
    await expect(signIn()).rejects.toThrow("expired");
  });
});
