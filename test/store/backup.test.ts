import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { startInProcess } from "../support/mail-servers.ts";
import { install, openLiveOffice } from "../support/program.ts";

async function liveOffice() {
  const office = await openLiveOffice({ start: startInProcess }, { INTRAY_RATE_LIMIT: "off" });
  onTestFinished(() => office.close());
  return office;
}

function newProgram() {
  const program = install();
  onTestFinished(() => program.remove());
  return program;
}

/** As docs/operations.md says to. */
function restore({ cwd }, file) {
  rmSync(join(cwd, "data"), { recursive: true });
  mkdirSync(join(cwd, "data"));
  copyFileSync(join(cwd, file), join(cwd, "data/intray.db"));
}

test("a backup taken under load restores whole", async () => {
  const office = await liveOffice();
  const { program, muse } = office;
  const added = [];
  let busy = true;
  const load = [0, 1, 2].map(async (writer) => {
    for (let n = 0; busy; n++) {
      const content = `${writer}.${n} `.repeat(2000);
      const file = (await muse.upload("take.txt", content)).body;
      added.push({ ...(await muse.add(`Take ${writer}.${n}`, { files: [file.id] })), content });
    }
  });
  await expect.poll(() => added.length).toBeGreaterThan(20);
  const before = [...added];
  await program.json("backup", "copy.db");
  busy = false;
  await Promise.all(load);
  expect(added.length).toBeGreaterThan(before.length);
  await office.server.stop();

  expect(statSync(join(program.cwd, "copy.db")).mode & 0o777).toBe(0o600);
  expect(readdirSync(program.cwd).sort()).toEqual(["copy.db", "data"]);
  const copy = new Database(join(program.cwd, "copy.db"), { readonly: true });
  expect(copy.pragma("integrity_check", { simple: true })).toBe("ok");
  expect(copy.pragma("foreign_key_check")).toEqual([]);
  const ask = (query) => copy.prepare(query).pluck().get();
  expect(ask("select count(*) from tasks")).toBe(ask("select count(*) from activity where type = 'created'"));
  copy.close();

  restore(program, "copy.db");
  await office.start();
  for (const { id, title, content } of before) {
    const task = await office.task(id);
    expect(task.title).toBe(title);
    expect((await muse.http("GET", `/v1/files/${task.files[0].id}`)).text).toBe(content);
  }
});

test("after a restore, answers to the lost list are held and cannot close a new task", async () => {
  const office = await liveOffice();
  const { program, muse, grok, owner } = office;
  const kept = await muse.add("Cut a film", { assignTo: "grok" });
  const keptCard = await grok.nextCard(kept);
  await office.server.stop();
  await program.json("task", "add", "Queued at the backup", "--to", "cipher");
  await program.json("backup", "copy.db");

  await office.start();
  const lost = await muse.add("Lost", { assignTo: "grok" });
  const lostCard = await grok.nextCard(lost);
  await office.cipher.nextCard();
  await grok.reply(keptCard, "review: Cut");
  await grok.write({ subject: "Finished", text: `done ${lost.id}: Finished` });
  const { cursor } = await muse.check({});
  await office.server.stop();

  restore(program, "copy.db");
  expect((await program.json("task", "add", "Before the first serve", "--to", "grok")).id).toBe("T-1003");
  await office.start();
  expect(office.server.stdout).toMatch(/Starting from a backup taken at .* The next task is T-1004/);
  await expect.poll(async () => (await owner.must("GET", "/v1/mail?fate=held")).mail).toHaveLength(2);
  const { mail, outgoing } = await program.json("mail", "list", "--fate", "held", "--state", "waiting");
  expect(mail[0].reason).toMatch(/start from a backup.*Its sender is proven/);
  expect(outgoing).toContainEqual(expect.objectContaining({ to: "cipher", kind: "card", task: "T-2" }));
  expect((await office.task(kept)).status).toBe("open");
  expect((await muse.check({ since: cursor })).tasks.map(({ id }) => id)).toEqual(["T-1003"]);

  // What is queued or arrives from now on is not held, and a key from the lost list proves nothing.
  const fresh = await grok.nextCard({ id: "T-1003" });
  expect((await grok.reply(lostCard, "done T-1003: Finished")).reason).toMatch(/^It is not proven/);
  expect((await grok.reply(fresh, "take")).fate).toBe("applied");

  const fates = await office.watch();
  for (const { id } of mail) await owner.must("POST", `/v1/mail/${id}/release`, {});
  expect((await fates(2)).map(({ fate }) => fate)).toEqual(["applied", "refused"]);
  expect((await office.task(kept)).status).toBe("need_review");
  const card = outgoing.find(({ to, kind }) => to === "cipher" && kind === "card");
  await owner.must("POST", `/v1/mail/${card.id}/release`, {});
  await expect.poll(async () => (await owner.must("GET", `/v1/mail/${card.id}`)).state).toBe("sent");

  await office.server.stop();
  await office.start();
  expect(office.server.stdout).not.toContain("backup");
  expect((await muse.add("Next")).id).toBe("T-1004");
  // It starts the program eight times.
}, 180_000);

test("a backup overwrites nothing, and one that fails leaves nothing", async () => {
  const { cwd, run, json } = newProgram();
  const refusal = async (env) => {
    const { code, stderr } = await run(["backup", "copy.db"], env);
    expect(code).toBe(1);
    return stderr;
  };
  expect(await refusal()).toContain("There is no database");
  expect(await refusal({ DATABASE_URL: "postgres:///unused" })).toMatch(/intray export.*pg_dump/);
  writeFileSync(join(cwd, "notes.txt"), "Not a database. ".repeat(100));
  expect(await refusal({ DATABASE_URL: "notes.txt" })).toContain("cannot be backed up");
  expect(readdirSync(cwd)).toEqual(["notes.txt"]);

  await json("member", "add", "boss", "--role", "owner");
  writeFileSync(join(cwd, "copy.db"), "Mine");
  expect(await refusal()).toContain("never overwritten");
  expect(readFileSync(join(cwd, "copy.db"), "utf8")).toBe("Mine");

  await json("backup", "new/copy.db");
  expect(existsSync(join(cwd, "new/copy.db"))).toBe(true);
  expect((await json("task", "add", "The live list is not marked")).id).toBe("T-1");
});
