import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readMail } from "../../src/mail/read/read-mail.ts";
import { sourceText } from "../../src/mail/read/source-text.ts";

// `npm run fuzz` runs longer. A failure names its seed: FUZZ_SEED=<seed> FUZZ_RUNS=1 repeats it.
const RUNS = Number(process.env.FUZZ_RUNS ?? 1000);
const FIRST_SEED = Number(process.env.FUZZ_SEED ?? 1);

const samples = ["replies", "forwards", "automatic"].flatMap((set) => {
  const folder = new URL(`../fixtures/${set}/`, import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith(".eml"));
  return files.sort().map((file) => readFileSync(new URL(file, folder), "latin1"));
});

const splinters = [
  ...[
    "\0",
    "\r",
    "\n",
    "\n\n",
    "\xff\xfe",
    "> ",
    "-- \n",
    "```\n",
    "=",
    "=00",
    "&#0;",
    "&#xD800;",
    "%",
    '"',
    "(",
    ":",
    ";",
  ],
  ...["<", ">", "<!--", "<blockquote>", "</div>", "<pre>", "<style>", "=?utf-8?b?", "=?utf-16?q?=00?=", "--mixed\n"],
  ...["[Intray] ", "[Intray ref ", "From: ", "\nContent-Type: message/rfc822\n\n", "; charset=utf-16", "; charset=nil"],
  ...[
    "\nContent-Transfer-Encoding: base64\n",
    "\nContent-Type:\n",
    "\nContent-ID:\n",
    "; filename*0*=",
    "; format=flowed",
  ],
];

/** A whole number below `bound`, from a seeded sequence. */
type Random = (bound: number) => number;

function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1);
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

function mutate(mail: string, random: Random): string {
  const pick = (list: string[]): string => list[random(list.length)] ?? "";
  const at = random(2) ? random(mail.length) : mail.indexOf("\n", random(mail.length)) + 1;
  const [before, after] = [mail.slice(0, at), mail.slice(at)];
  const other = pick(samples);
  return pick([
    before,
    before + after.slice(random(80)),
    before + String.fromCharCode(random(256)) + after.slice(1),
    before + pick(splinters) + after,
    before + pick(splinters).repeat(random(200)) + after,
    before + after.slice(0, random(200)).repeat(random(30)) + after,
    before + other.slice(random(other.length)) + after,
  ]);
}

test("mutated mail is always read, with no NUL and no command from a forward", {
  timeout: 60_000 + RUNS * 50,
}, async () => {
  let mute = 0;
  for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
    const random = seeded(seed);
    let mail = samples[random(samples.length)] ?? "";
    for (let count = random(6); count >= 0; count--) mail = mutate(mail, random);
    const raw = Buffer.from(mail, "latin1");

    const reading = await readMail(raw).catch((cause) => Promise.reject(new Error(`seed ${seed}`, { cause })));
    const strings = JSON.stringify([structuredClone(reading), seed % 10 === 0 && (await sourceText(raw))]);
    expect(strings.replaceAll("\\\\", ""), `seed ${seed}`).not.toContain("\\u0000");
    if ("overLimit" in reading) continue;
    if (!reading.forwarded && reading.kind === "message") continue;
    mute++;
    expect(reading.commands, `seed ${seed}`).toEqual([]);
  }
  expect(mute, "forwards and automatic mails").toBeGreaterThanOrEqual(Math.floor(RUNS / 10));
});
