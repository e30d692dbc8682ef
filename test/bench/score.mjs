// Scores the built reader, and the gateway, on a corpus folder: npm run score -- <folder> [--misses]
// docs/reader.md describes the folder. Exits with 1 if a set is missing or below its target.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readMail } from "../../dist/mail/read/read-mail.js";
import { scoreAnswers } from "./answers.ts";

const { values, positionals } = parseArgs({ options: { misses: { type: "boolean" } }, allowPositionals: true });
const [folder] = positionals;
if (!folder) {
  console.error("Usage: npm run score -- <folder> [--misses]");
  process.exit(2);
}

const normalise = (text) => text.normalize("NFC").replace(/\s+/g, " ").trim();
const same = (a, b) => normalise(a) === normalise(b);
const asMail = (body) =>
  Buffer.from(
    "From: grok@example.com\r\nTo: intray@example.com\r\nSubject: Re: [T-42] A task\r\n" +
      "Content-Type: text/plain; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n" +
      Buffer.from(body).toString("base64").replace(/.{76}/g, "$&\r\n"),
  );
const named = (commands) => commands.map(({ name, task }) => `${name} ${task ?? ""}`).join();

// A target is a share of the set, so that it holds for a folder of another size.
const sets = {
  replies: {
    target: 185 / 199,
    shown: ({ text }) => text,
    isRight: ({ text }, expect) => [expect.text, ...(expect.alt ?? [])].some((one) => same(one, text)),
  },
  forwards: {
    target: 205 / 209,
    shown: ({ text, forwarded }) => ({ note: text, from: forwarded?.from, subject: forwarded?.subject }),
    isRight: ({ text, forwarded }, { note, from, subject }) =>
      forwarded !== null &&
      same(text, note) &&
      forwarded.from === from.toLowerCase() &&
      same(forwarded.subject, subject),
  },
  automatic: {
    target: 205 / 214,
    shown: ({ kind, delivery }) => ({ kind, recipient: delivery?.recipient }),
    isRight: ({ kind, delivery }, expect) =>
      kind === expect.kind && (!expect.recipient || delivery?.recipient === expect.recipient.toLowerCase()),
    isFatal: ({ kind }, expect) => expect.kind === "message" && kind !== "message",
  },
  commands: {
    target: 1,
    manifest: "commands.jsonl",
    shown: ({ commands }) => commands,
    isRight: ({ commands }, expect) => named(commands) === named(expect),
  },
};

for (const [name, set] of Object.entries(sets)) {
  const manifest = readFileSync(join(folder, set.manifest ?? join(name, "cases.jsonl")), "utf8");
  const cases = manifest.split("\n").flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
  const sources = new Map();
  let [right, fatal] = [0, 0];
  for (const { file, body, source, expect } of cases) {
    const reading = await readMail(file ? readFileSync(join(folder, name, file)) : asMail(body));
    const isRight = !reading.overLimit && set.isRight(reading, expect);
    if (isRight) right++;
    if (set.isFatal?.(reading, expect)) fatal++;
    if (source) sources.set(source, [...(sources.get(source) ?? []), isRight]);
    if (!isRight && values.misses) {
      const got = reading.overLimit ?? set.shown(reading);
      console.log(
        `  miss ${file ?? JSON.stringify(body)}\n    want ${JSON.stringify(expect)}\n    got  ${JSON.stringify(got)}`,
      );
    }
  }
  const passed = right / cases.length >= set.target && fatal === 0;
  const taken = set.isFatal ? `, ${fatal} real messages taken as automatic` : "";
  console.log(`${name}: ${right} of ${cases.length}${taken}${passed ? "" : ", BELOW TARGET"}`);
  for (const [source, results] of sources)
    console.log(`  ${source}: ${results.filter(Boolean).length} of ${results.length}`);
  if (!passed) process.exitCode = 1;
}

if (!(await scoreAnswers(join(folder, "answers.jsonl"), values))) process.exitCode = 1;
