// Times the built reader: npm run bench:reader [-- <part of a shape's name>]
// Each awkward shape is read at 2.5 MB and at 10 MB. Linear time gives a ratio of 4 and quadratic time 16.
// Times are this process's CPU time, which a busy machine disturbs less than the clock.
import { simpleParser } from "mailparser";
import { readMail } from "../../dist/mail/read/read-mail.js";

const MB = 1024 * 1024;
const WORST_RATIO = 8;
/** Below this many milliseconds a ratio is noise. */
const NOISE = 300;
const TURNS = 21;
const READS = 200;

const HEAD = "From: grok@example.com\nTo: intray@example.com\nSubject: Re: [T-42] Cut the film\n";
const fill = (unit, size) => unit.repeat(Math.ceil(size / Buffer.byteLength(unit)));
const typed =
  (type, unit, before = "", after = "") =>
  (size) =>
    `${HEAD}Content-Type: ${type}\n\n${before}${fill(unit, size)}${after}`;
const plain = (...rest) => typed("text/plain; charset=utf-8", ...rest);
const html = (...rest) => typed("text/html; charset=utf-8", ...rest);
const parts = (part) => typed("multipart/mixed; boundary=b", `--b\n${part}\n`, "", "--b--\n");
const padded = (line) => `${line} ${"x".repeat(120)}\n`;

const shapes = {
  "one line of words": plain("word "),
  "one word": plain("a"),
  "one line of spaces": plain(" ", "x", "x"),
  "one line of dashes": plain("-"),
  "one line of brackets": plain("<a@"),
  "one line of references": plain("[Intray ref "),
  "empty lines": plain("\n", "x", "x"),
  "short lines": plain("a\n"),
  "one deep quote": plain(">"),
  "nested quotes": (size) =>
    `${HEAD}\n${Array.from({ length: Math.sqrt(size) }, (_, depth) => `${"> ".repeat(depth)}x\n`).join("")}`,
  "inline answers": plain(`> ${padded("question")}${padded("answer")}`),
  "near attributions": plain(`On 3 May 2026 with ${"a.b@c ".repeat(20)}:\n`),
  attributions: plain(`On 3 May 2026 at 10:00, Ann <ann@example.com> wrote:\n> ${padded("")}`),
  "near header blocks": plain(padded("To: ann@example.com")),
  "forward markers": plain(`---------- Forwarded message ----------\nFrom: ${padded("ann@example.com")}`),
  rules: plain(`${"_".repeat(120)}\n`),
  "Markdown rules": plain(`---\n\n${padded("Note:")}${padded("")}`),
  "near verbs": plain(`${"wrote ".repeat(60)}:\n`),
  "near contacts": plain(`Thanks,\nAnn\n${"1 (2) ".repeat(80)}\n`),
  "forwarded thread": plain(`On 3 May 2026, Ann wrote:\n${padded("")}`, "Begin forwarded message:\n"),
  "one line of ticks": plain("`", "x\n"),
  "signature delimiters": plain(`--\nThanks,\nAnn\n${padded("A sentence")}`),
  disclaimers: plain(padded("This email is confidential")),
  fences: plain(`\`\`\`\n${padded("")}${padded("")}`),
  "echo openings": plain(padded("[Intray]")),
  "echo closings": plain(padded("[Intray ref x]")),
  commands: plain(padded("done T-42:")),
  keys: plain("kabcdefghij234567wxyz %20"),
  flowed: typed("text/plain; format=flowed", "soft break \n"),
  "quoted-printable": typed("text/plain\nContent-Transfer-Encoding: quoted-printable", "=41=\n"),
  "nested HTML": html("<div>"),
  "nested HTML quotes": html("<blockquote>x"),
  "nested HTML history": html('<div class="gmail_quote">x'),
  "stray closing tags": html("<b></i>"),
  "unclosed tags": html("<a "),
  "HTML entities": html("&amp;"),
  "HTML links": html('<a href="https://example.com">x</a> '),
  "HTML breaks": html("a<br>"),
  "HTML indents": html("\n", "<pre>x", "x"),
  "many attributes": (size) => html("x", `<p ${Array.from({ length: size / 8 }, (_, n) => `a${n}`).join(" ")}>`)(1),
  "HTML code": html("<code>x</code>y"),
  "style rules": html(".a,.b{color:red}", "<style>", '</style><p class="a">x'),
  "one style attribute": html("color:red;/*", '<p style="', '">x'),
  "long address headers": parts(`Content-Type: message/rfc822\n\nTo: ${fill("g:(a@b,", 100_000)}\n\nx`),
  "long subjects": parts(`Content-Type: message/rfc822\n\nSubject: ${fill("Re: =?utf-8?q?a?= ", 100_000)}\n\nx`),
  "nested messages": (size) => HEAD + "Content-Type: message/rfc822\n\n".repeat(19) + plain("a line of text\n")(size),
  "too many parts": parts("\nx"),
  "too deep": typed("multipart/mixed; boundary=b", "--b\nContent-Type: multipart/mixed; boundary=b\n\n"),
};

async function cpuTime(work) {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

async function compareWithBareParser() {
  const quoted = Array.from(
    { length: 20 },
    (_, n) => `Line ${n} of the card, see https://example.com/t/${n} for more.`,
  );
  const attribution = "On Tue, 3 Nov 2026 at 09:12, Intray <intray@example.com> wrote:";
  const reply = Buffer.from(
    `${HEAD}Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain\n\n` +
      `done: cut and uploaded\n\nThanks,\nGrok\n\n${attribution}\n${quoted.map((line) => `> ${line}\n`).join("")}` +
      `--b\nContent-Type: text/html\n\n<div>done</div><blockquote>${quoted.map((line) => `<p>${line}</p>\n<div><br></div>\n`).join("")}</blockquote>\n--b--\n`,
  );
  const skip = { skipHtmlToText: true, skipTextToHtml: true, skipTextLinks: true, skipImageLinks: true };
  const readers = { "bare mailparser": () => simpleParser(reply, skip), readMail: () => readMail(reply) };
  const times = { "bare mailparser": [], readMail: [] };
  // Short turns share out a busy machine's noise. The first half, in which the compiler is at work, is not counted.
  for (let turn = 0; turn < 2 * TURNS; turn++) {
    for (const [name, read] of Object.entries(readers)) {
      const time = await cpuTime(async () => {
        for (let count = 0; count < READS; count++) await read();
      });
      if (turn >= TURNS) times[name].push(time);
    }
  }
  for (const [name, found] of Object.entries(times)) {
    const rate = Math.round((1000 * READS) / found.sort((a, b) => a - b)[TURNS >> 1]);
    console.log(`${name}: ${rate} replies of ${reply.length} bytes a second (median of ${TURNS})`);
  }
}

const only = process.argv[2] ?? "";
if ("ordinary".includes(only)) await compareWithBareParser();
for (const [name, make] of Object.entries(shapes).filter(([name]) => name.includes(only))) {
  const times = [];
  for (const size of [2.5 * MB, 10 * MB]) {
    const raw = Buffer.from(make(size));
    globalThis.gc?.();
    times.push(await cpuTime(() => readMail(raw)));
  }
  const [small, large] = times;
  const isLinear = large < NOISE || large / small < WORST_RATIO;
  const figures = times.map((time) => `${time.toFixed(0).padStart(6)} ms`).join("");
  console.log(`${name.padEnd(24)}${figures}  x${(large / small).toFixed(1)}${isLinear ? "" : "  NOT LINEAR"}`);
  if (!isLinear) process.exitCode = 1;
}
