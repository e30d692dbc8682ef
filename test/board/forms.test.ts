import { statSync } from "node:fs";
import { expect } from "vitest";
import { composed } from "../support/mail.ts";
import { DAY, HOUR, MB, test } from "../support/office.ts";
import { returned, set } from "../support/plain.ts";
import { steps } from "../support/staff.ts";
import { signedIn, visitor } from "./visitor.ts";

test("a form needs its own session's token, and must come from our pages", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const path = `/tasks/${task.id}`;
  const [sam, other] = [await signedIn(office, office.sam), await signedIn(office, office.sam)];
  const fields = { ...(await sam.form(path)), offer: "note", note: "Hello" };
  for (const csrf of ["", (await other.form(path)).csrf]) {
    expect((await sam.post(path, { ...fields, csrf })).status).toBe(403);
  }
  const elsewhere = [{ "Sec-Fetch-Site": "cross-site" }, { "Sec-Fetch-Site": "same-site" }, { Origin: "null" }];
  for (const headers of [...elsewhere, { Origin: "http://localhost:9999" }]) {
    expect((await sam.post(path, fields, headers)).status).toBe(403);
    expect((await visitor(office).post("/sign-in", { token: office.sam.token }, headers)).status).toBe(403);
  }
  expect((await visitor(office).post(path, fields)).status).toBe(403);
  expect(steps(await office.task(task))).toEqual(["muse open"]);
  expect((await sam.post(path, fields, { Origin: "http://localhost" })).status).toBe(303);
  expect(steps(await office.task(task))).toEqual(["muse open", "sam note"]);
});

test("a form that outlived its session changes nothing, and gives back what was typed", async ({ office }) => {
  const task = await office.muse.add("Cut a film", { assignTo: "grok" });
  const path = `/tasks/${task.id}`;
  const sam = await signedIn(office, office.sam);
  const fields = { ...(await sam.form(path)), offer: "note", note: "Use <b>take 3</b>" };
  const kept = { status: 403, text: expect.stringContaining("Use &lt;b&gt;take 3&lt;/b&gt;") };
  office.skip(31 * DAY);
  expect(await sam.post(path, fields)).toMatchObject(kept);
  for (const note of ["", "x".repeat(MB)]) {
    expect((await sam.post(path, { ...fields, note })).headers.get("Location")).toBe("/sign-in");
  }
  expect((await sam.post(path, fields, { "Sec-Fetch-Site": "cross-site" })).text).not.toContain("take 3");
  await sam.signIn(office.sam);
  expect(await sam.post(path, fields)).toMatchObject(kept);
  expect(steps(await office.task(task))).toEqual(["muse open"]);
});

test("a form that is sent twice applies once", async ({ office }) => {
  const sam = await signedIn(office, office.sam);
  const twice = async (path, fields) => {
    const answers = await Promise.all([sam.post(path, fields), sam.post(path, fields)]);
    expect(answers.map(({ headers }) => headers.get("Location"))).toEqual(["/tasks/T-1", "/tasks/T-1"]);
  };
  await twice("/tasks", { ...(await sam.form("/tasks/new", "/tasks")), title: "Book a flight", assignTo: "grok" });
  const ask = (note) => office.grok.set({ id: "T-1" }, "blocked", { reason: "approval", note });
  await ask("Buy economy");
  const approve = { ...(await sam.form("/tasks/T-1")), offer: "approve" };
  await twice("/tasks/T-1", approve);
  await ask("Buy first class");
  await twice("/tasks/T-1", approve);
  expect((await sam.post("/tasks/T-1", { ...approve, note: "Again" })).status).toBe(409);
  expect(await office.task("T-1")).toMatchObject({
    request: "Buy first class",
    decisions: [{ request: "Buy economy" }],
  });
});

test("members and mail are for owners, and mailboxes for local mode", async ({ office }) => {
  const [sam, owner] = [await signedIn(office, office.sam), await signedIn(office, office.owner)];
  for (const path of ["/members", "/members/grok", "/mail", "/mail/Q-1"]) {
    expect([(await sam.get(path)).status, (await owner.get(path)).status], path).toEqual([403, 200]);
  }
  const fields = { ...(await sam.form("/", "/sign-out")), name: "sam", role: "owner", deed: "retry" };
  for (const path of ["/members", "/members/sam", "/members/grok/token", "/members/grok/remove", "/mail/Q-1"]) {
    expect((await sam.post(path, fields)).status, path).toBe(403);
  }
  expect((await owner.get("/mailbox/grok")).status).toBe(404);
});

test("pages have a strict policy, and a file is a download for those signed in", async ({ office }) => {
  const sam = await signedIn(office, office.sam);
  for (const path of ["/", "/sign-in", "/tasks/T-9"]) {
    const { headers } = await sam.get(path);
    expect(headers.get("Content-Security-Policy")).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expect(headers.get("Cache-Control")).toBe("no-store");
  }
  const path = `/files/${(await office.grok.upload("a.html", "<b>a", "text/html")).body.id}`;
  const { headers } = await sam.get(path);
  expect(headers.get("Content-Disposition")).toMatch(/^attachment/);
  expect(headers.get("Content-Security-Policy")).toContain("sandbox");
  expect((await visitor(office).get(path)).status).toBe(303);
});

test("a check for work shows as last heard from, and writes nothing", async ({ office }) => {
  const owner = await signedIn(office, office.owner);
  expect((await owner.get("/members/muse")).text).toContain("Not heard from");
  const { size, mtimeMs } = statSync(`${office.path}-wal`);
  await office.muse.check({ assignedTo: "me" });
  expect(statSync(`${office.path}-wal`)).toMatchObject({ size, mtimeMs });
  office.skip(3 * HOUR);
  expect((await owner.get("/members/muse")).text).toMatch(/Heard from <time[^>]*>3 h ago/);
});

test("a member's options are saved, and a webhook that is left alone keeps its secret", async ({ office }) => {
  const owner = await signedIn(office, office.owner);
  const options = {
    name: "grok",
    role: "agent",
    emails: "a@agents.test, b@agents.test",
    webhook: "https://hook.test/",
  };
  const more = {
    givers: "chosen",
    takesWorkFrom: "sam",
    requires: "goal",
    flags: "wakeOnTake",
    plain: "false",
    atOnce: "2",
  };
  const save = async () => owner.post("/members/grok", { ...(await owner.form("/members/grok")), ...options, ...more });
  expect((await save()).text).toContain("whsec_");
  expect((await save()).status).toBe(303);
  const { members } = await office.owner.must("GET", "/v1/members");
  expect(members.find(({ name }) => name === "grok")).toMatchObject({
    ...{ emails: ["a@agents.test", "b@agents.test"], takesWorkFrom: ["sam"], requires: ["goal"], wakeOnTake: true },
    ...{ plain: false, atOnce: 2 },
  });
});

test("paging through a status shows each task once", async ({ office }) => {
  for (let n = 0; n < 70; n++) await office.muse.add(`Task ${n}`);
  const sam = await signedIn(office, office.sam);
  const seen = [];
  for (let path = "/"; path; ) {
    const { text } = await sam.get(path);
    seen.push(...text.match(/(?<=id="row-)T-\d+/g));
    path = /class="more" href="([^"]+)"/.exec(text)?.[1].replaceAll("&amp;", "&");
  }
  expect(seen).toEqual(Array.from({ length: 70 }, (_, n) => `T-${70 - n}`));
});

test("the board shows whose plain reply passed the turn, and which card waits", async ({ office }) => {
  await set(office, "grok", { atOnce: 1 });
  const { task } = await returned(office, "Which <b>take</b>?");
  for (const title of ["One", "Two"]) await office.sam.add(title, { assignTo: "grok" });
  const sam = await signedIn(office, office.sam);
  const [list, page] = [(await sam.get("/")).text, (await sam.get(`/tasks/${task.id}`)).text];
  expect(list).toMatch(/Has a question.*Which &lt;b&gt;take.*from grok.*Card waits/s);
  expect(page).toContain("passed the turn to sam");
  expect(page.split("Which &lt;b&gt;take")).toHaveLength(2);
});

test("a task's page shows an outsider's mail as such, and can stop following its thread", async ({ office }) => {
  const thread = { subject: "Re: SSO", references: ["<asked@customer.test>"] };
  await office.sam.write({ ...thread, to: ["vera@customer.test", office.servers.address], text: "grok, see below" });
  await office.deliver(
    await composed({ ...thread, from: "vera@customer.test", text: "<b>OIDC</b> https://evil.test" }),
  );
  const sam = await signedIn(office, office.sam);
  const { text } = await sam.get("/tasks/T-1");
  expect(text).toMatch(/vera@customer.test<\/strong> <span class="badge warn">Outsider.*Untrusted.*&lt;b&gt;OIDC/s);
  expect(text).not.toContain('href="https://evil.test');
  await sam.press("/tasks/T-1", "Stop following");
  expect((await office.task("T-1")).unfollowed).toBe(true);
  expect((await sam.get("/tasks/T-1")).text).toContain("no longer followed");
});

test("an owner can add a guest", async ({ office }) => {
  const owner = await signedIn(office, office.owner);
  await owner.press("/members", "Add member", { name: "acme", role: "guest", emails: "bot@acme.test" });
  const { members } = await office.owner.must("GET", "/v1/members");
  expect(members.find(({ name }) => name === "acme")).toMatchObject({ role: "guest", emails: ["bot@acme.test"] });
});
