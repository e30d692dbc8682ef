// What the largest inputs cost in time, memory and storage: each alone, and then all at once.

import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { connect } from "../../support/bare-driver.ts";
import { logIn } from "../../support/mailstack.ts";
import { clock, repeated, until } from "./measure.ts";
import { withProgram } from "./program.ts";
import { reply, replyOfLines } from "./replies.ts";

const MB = 1024 * 1024;
const lines = (size) => Buffer.alloc(size - (size % 3), "a\r\n");
const fromStranger = (n, size) =>
  Buffer.concat([Buffer.from(`From: eve@elsewhere.test\r\nSubject: ${n}\r\n\r\n`), lines(size)]);

async function append({ stage, address }, folder, raws) {
  const client = await logIn(stage.imapPort, address, "pass");
  for (const raw of raws) await client.append(folder, raw);
  client.close();
}

async function newCard(program) {
  const { id } = await program.handOver(0);
  const find = () => program.stage.sink.mails.find(({ task }) => task === id);
  await until("the card", find);
  return find();
}

const isDone = (program, { task }) =>
  until(task, async () => (await program.http("muse", "GET", `/v1/tasks/${task}`)).status === "done");

async function upload(program, bytes, type = "text/csv") {
  const body = new FormData();
  body.set("file", new File([bytes], "data.csv", { type }));
  const headers = { Authorization: `Bearer ${program.tokens.muse}` };
  const file = await (await fetch(`${program.url}/v1/files`, { method: "POST", headers, body })).json();
  if (file.size !== bytes.length) throw new Error(`An upload gave ${JSON.stringify(file)}`);
  return file;
}

async function ask(program, query) {
  const bare = await connect(program.database);
  const [{ value }] = await bare.rows(query);
  await bare.close();
  return Number(value);
}

/** Each gives its input to the program, and throws or never ends unless all of it has been dealt with. */
const inputs = {
  async strangersMail(program) {
    const card = await newCard(program);
    await append(program, "INBOX", [fromStranger("Long", 34e6), reply(card, program.address)]);
    await isDone(program, card);
    const { mail } = await program.http("owner", "GET", "/v1/mail?fate=held");
    if (mail.length !== 1) throw new Error("The stranger's mail is not held");
  },
  async membersMail(program) {
    const card = await newCard(program);
    await append(program, "INBOX", [replyOfLines(card, program.address, lines(34e6))]);
    await isDone(program, card);
    const { files } = await program.http("muse", "GET", `/v1/tasks/${card.task}`);
    if (!(files[0].size > 33e6)) throw new Error("The member's words were not kept whole");
  },
  async junk(program) {
    for (let n = 0; n < 14; n++) await append(program, "Junk", [fromStranger(n, 30e6)]);
    await until(
      "the junk",
      async () => (await ask(program, "select max(uid) as value from positions where folder = 'Junk'")) >= 14,
    );
    await until(
      "its fates",
      async () => (await ask(program, "select count(*) as value from inbox where fate is null")) === 0,
    );
  },
  async uploads(program) {
    const bytes = Buffer.from(randomBytes((25 * MB) / 2).toString("hex"));
    await Promise.all(Array.from({ length: 12 }, () => upload(program, bytes)));
  },
  async cards(program) {
    const { id } = await upload(program, randomBytes(15 * MB), "video/mp4");
    const add = (_, n) =>
      program.http("muse", "POST", "/v1/tasks", { title: "Film", assignTo: `agent${n + 1}`, files: [id] });
    const tasks = await Promise.all(Array.from({ length: 12 }, add));
    const { mails } = program.stage.sink;
    await until("the cards", () =>
      tasks.every((one) => mails.some(({ task, size }) => task === one.id && size > 20e6)),
    );
  },
  async notes(program) {
    const { id } = await program.http("muse", "POST", "/v1/tasks", { title: "A long task" });
    const note = () => ({ note: randomBytes(2000).toString("hex") });
    await repeated(200, (n) =>
      program.http("muse", "POST", `/v1/tasks/${id}/notes`, note(), { "Idempotency-Key": `${n}` }),
    );
    const { activity } = await program.http("muse", "GET", `/v1/tasks/${id}`);
    if (activity.length !== 201) throw new Error("A note was lost");
  },
};

function measured(work, input, judge = memory) {
  return (stage) =>
    withProgram(stage, async (program) => {
      const [cpuBefore, startedAt] = [program.cpuTime(), clock()];
      const sizeBefore = await databaseSize(program);
      await input(program);
      const cpu = (program.cpuTime() - cpuBefore) / 1000;
      const peak = program.peakMemory();
      const detail = `${cpu.toFixed(1)} s of CPU and a peak of ${peak.toFixed(0)} MB, in ${((clock() - startedAt) / 1000).toFixed(0)} s`;
      return { work, detail, ...(await judge({ program, cpu, peak, sizeBefore })) };
    });
}

const memory = ({ peak }) => ({ figure: `${peak.toFixed(0)} MB`, target: "under 400 MB", met: peak < 400 });

function databaseSize(program) {
  const onSqlite = "select page_count * page_size as value from pragma_page_count, pragma_page_size";
  return ask(program, program.stage.postgres ? "select pg_database_size(current_database()) as value" : onSqlite);
}

/** With Linux's cgroups, version 1 or 2, the kernel kills the program if it passes this. */
async function underCap(program, bytes, work) {
  const [group, limit] = [
    ["/sys/fs/cgroup/memory", "memory.limit_in_bytes"],
    ["/sys/fs/cgroup", "memory.max"],
  ]
    .map(([root, file]) => [`${root}/intray-bench-${process.pid}`, file, root])
    .find(([, file, root]) => file === "memory.max" || existsSync(`${root}/${file}`));
  mkdirSync(group);
  try {
    writeFileSync(`${group}/${limit}`, `${bytes}`);
    // A cgroup counts only what a process takes after it has joined, so the program starts inside it.
    await program.restart({ cgroup: group });
    await program.ready();
    return await Promise.race([work(), program.exited.then(() => Promise.reject(new Error("The program was killed")))]);
  } finally {
    await program.stop();
    rmdirSync(group);
  }
}

export const largeInputs = {
  "strangers-mail": measured("A stranger's mail of 34 MB of one-letter lines", inputs.strangersMail, ({ cpu }) => {
    return { figure: `${cpu.toFixed(1)} s of CPU`, target: "under 5 s", met: cpu < 5 };
  }),
  "members-mail": measured("The same from a member", inputs.membersMail),
  junk: measured("14 strangers' mails of 30 MB in Junk", inputs.junk, async ({ program }) => {
    const stored = async () =>
      (await ask(program, "select coalesce(sum(length(bytes)), 0) as value from chunks")) / 1e6;
    // The program tidies once a minute.
    await until("a tidy", async () => (await stored()) < 1, 90_000).catch(() => {});
    const left = await stored();
    return { figure: `${left.toFixed(0)} MB stored after a tidy`, target: "within 200 MB", met: left <= 200 };
  }),
  uploads: measured("12 uploads of 25 MB at once", inputs.uploads),
  "file-on-cards": measured("One 15 MB file on 12 cards", inputs.cards),
  "long-task": measured(
    "200 notes of 4,000 characters, each with an Idempotency-Key",
    inputs.notes,
    async ({ program, sizeBefore }) => {
      const times = ((await databaseSize(program)) - sizeBefore) / (200 * 4000);
      return {
        figure: `the database grows by ${times.toFixed(1)} times the notes`,
        target: "under 10 times",
        met: times < 10,
      };
    },
  ),
  "all-at-once": (stage) =>
    withProgram(stage, (program) =>
      underCap(program, 512 * MB, async () => {
        await Promise.all(Object.values(inputs).map((input) => input(program)));
        const work = "All of the large inputs at once, under a cap of 512 MB";
        return { work, detail: "nothing was lost", ...memory({ peak: program.peakMemory() }) };
      }),
    ),
};
