import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { answerTo, composed, opened } from "../support/mail.ts";
import { startInProcess } from "../support/mail-servers.ts";
import { install } from "../support/program.ts";
import { steps } from "../support/staff.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const folder = mkdtempSync(join(tmpdir(), "intray-package-"));
const home = join(folder, "node_modules/intray");
const run = (command, args, cwd) => execFileSync(command, args, { cwd, encoding: "utf8" });

let packed = [];
beforeAll(() => {
  // npm 10 runs `prepare` despite --ignore-scripts, and that would rewrite dist/ under the other tests.
  const args = ["pack", "--json", "--ignore-scripts", "--script-shell=true", "--foreground-scripts=false"];
  // npm 12 prints an object keyed by the package's name, and earlier versions print an array.
  const [{ filename, files }] = Object.values(JSON.parse(run("npm", [...args, "--pack-destination", folder], root)));
  packed = files.map(({ path }) => path);
  mkdirSync(home, { recursive: true });
  run("tar", ["-xzf", join(folder, filename), "--strip-components=1"], home);
  // Linked, since installing would compile SQLite. The package can reach these and no others.
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", name), link);
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

test("the package has every template, migration and asset, and besides them only the built program", () => {
  const needed = run("find", ["templates", "src/board/assets", "src/store/migrations", "-type", "f"], root)
    .split("\n")
    .filter((path) => path && !path.endsWith("_snapshot.json"));
  const rest = packed.filter((path) => !/^dist\/.*\.(js|d\.ts)$/.test(path));
  expect(rest.sort()).toEqual([...needed, "LICENSE", "README.md", "package.json"].sort());
});

test("allowScripts rules on every install script, since npm 12 skips the rest and still succeeds", () => {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  const undecided = Object.keys(packages)
    .filter((path) => packages[path].hasInstallScript)
    .map((path) => path.split("node_modules/").at(-1))
    .filter((name) => !(name in manifest.allowScripts));
  expect(undecided).toEqual([]);
  expect(manifest.allowScripts["better-sqlite3"]).toBe(true);
});

// Version 12 aborts the process here if it was compiled against the headers of Node 24.19 or later.
test("the installed better-sqlite3 survives the collection of its statements", () => {
  const script = `
    const database = new (require("better-sqlite3"))(":memory:");
    let litter = [];
    for (let n = 0; n < 100_000; n++) {
      database.prepare("select 1").get();
      if (litter.push({ n }) > 1000) litter = [];
    }`;
  const { status, stderr } = spawnSync(process.execPath, ["-e", script], { cwd: root, encoding: "utf8" });
  expect(status, `See "Node 24.19 and later" in docs/deploying.md.\n${stderr}`).toBe(0);
});

test("the packed client has all its types", () => {
  const source = `import type * as client from "intray/client";\nexport type Client = typeof client;\n`;
  writeFileSync(join(folder, "use.mts"), source);
  const listed = (cwd, file) =>
    run(join(root, "node_modules/.bin/tsc"), ["--ignoreConfig", "--listFilesOnly", "--module", "nodenext", file], cwd)
      .split("\n")
      .flatMap((path) => /\/(dist\/(?!.*node_modules).*)$/.exec(path)?.[1] ?? []);
  const needed = listed(root, manifest.exports["./client"].types);
  expect(needed).toContain("dist/tasks/wire/outputs.d.ts");
  expect(listed(folder, "use.mts")).toEqual(needed);
});

test("unpacked outside the checkout, it hands over a task by mail and reads the answer", async () => {
  const servers = await startInProcess();
  const intray = install({}, join(home, manifest.bin.intray));
  onTestFinished(() => intray.remove().then(servers.stop));
  const server = await intray.serve({
    INTRAY_ADDRESS: servers.address,
    INTRAY_IMAP_URL: servers.imapUrl,
    INTRAY_SMTP_URL: servers.smtpUrl,
  });
  await expect.poll(async () => (await (await fetch(`${server.url}/healthz`)).json()).imap).toBe("ok");
  expect((await fetch(`${server.url}/sign-in`)).status).toBe(200);

  const from = "grok@agents.test";
  await intray.json("member", "add", "grok", "--email", from);
  await intray.json("task", "add", "Cut a film", "--to", "grok");
  const card = async () =>
    (await Promise.all((await servers.mailFor(from)).map(opened))).find((m) => m.kind === "card");
  await expect.poll(card).toBeDefined();
  const answer = answerTo(await card(), "done: Cut");
  await servers.send(await composed({ from, ...answer }), { from, to: [answer.to] });
  await expect.poll(async () => steps(await intray.json("task", "show", "T-1"))).toEqual(["owner open", "grok done"]);
});
