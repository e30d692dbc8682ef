import fc from "fast-check";
import { expect, test } from "vitest";
import { readReport } from "../../src/tasks/labelled/read-report.ts";
import { reportText } from "../../src/tasks/labelled/report-text.ts";
import { type Report, reportStatuses } from "../../src/tasks/report.ts";
import { clean } from "../../src/tasks/text.ts";

const text = `# Handoff: label the seed packets

when: 2027-03-02 09:15
from: potting agent, run 2
to: grok
status: paused

## Goal
Every packet in the shed has a label.

## Done
- Printed 80 labels.
- Stuck on the first tray,
  beans and peas.

## Checked
- Names match the order.

## Not checked
- Whether the ink survives rain.

## Can't undo
none

## Open questions
- Latin names too? Recommend: no.
  Default if no answer: leave them off.

## Next
Start on the second tray.`;

const report: Report = {
  title: "label the seed packets",
  when: "2027-03-02 09:15",
  from: "potting agent, run 2",
  to: "grok",
  status: "paused",
  goal: "Every packet in the shed has a label.",
  done: ["Printed 80 labels.", "Stuck on the first tray,\nbeans and peas."],
  checked: ["Names match the order."],
  notChecked: ["Whether the ink survives rain."],
  cantUndo: [],
  openQuestions: [{ question: "Latin names too?", recommendation: "no.", default: "leave them off." }],
  next: "Start on the second tray.",
};

test("a report is written in the standard form", () => {
  expect(reportText(report)).toBe(text);
});

const variants = Object.entries({
  "the standard form": text,
  CRLF: text.replaceAll("\n", "\r\n"),
  "a curly apostrophe": text.replace("'", "’"),
  "upper case": text.replace(/^## .*|^\w+:|Handoff/gm, (label) => label.toUpperCase()),
  "no # marks": text.replace(/^#+ /gm, ""),
  "no # marks and no gaps": text.replace(/^#+ /gm, "").replaceAll("\n\n", "\n"),
  "HTML's gaps and bullets": text.replace(/^#+ (.*)/gm, "$1\n").replace(/^- /gm, " * "),
  "bold labels": text.replace(/^#+ (.*)/gm, "**$1**").replace(/^(\w+:)/gm, "**$1**"),
  "colons for headings": text.replace(/^## (.*)\n(?!-)/gm, "$1: ").replace(/^## (.*)/gm, "$1:"),
  "a header run into one line": text.replace(/\n(?=from:|to:|status:)/g, " "),
  "a bulleted header": text.replace(/^(\w+:)/gm, "- $1"),
  "an indent": text.replace(/^/gm, "    "),
  "another order": text.replace(/(## Goal.*)\n\n(## Checked.*)/s, "$2\n\n$1"),
});

test.each(variants)("reads a report with %s", (_name, variant) => {
  expect(readReport(variant)).toEqual({ report, rest: "" });
});

test.each(variants)("keeps the text around a report with %s", (_name, variant) => {
  const rest = "Handoff: see below.\n\nI ran out of labels.\n\nBest,\nMuse";
  expect(readReport(`Handoff: see below.\n\n${variant}\n\nI ran out of labels.\n\nBest,\nMuse`)).toEqual({
    report,
    rest,
  });
});

test("reads an indented report whose first line was trimmed", () => {
  expect(readReport(text.replaceAll("\n", "\n    "))).toEqual({ report, rest: "" });
});

test.each<[string, string, Partial<Report>, string?]>([
  ["no sections", "", {}],
  ["empty sections", "## Goal\nNone.\n## Done\n- none\n## Checked\n## Next\nnone", { done: [], checked: [] }],
  ["a repeated section", "## Done\n- a\n## Done\n- b", { done: ["a", "b"] }],
  ["an unknown header line", "run: 4\nto: jo", { to: "jo" }, "run: 4"],
  ["an unknown section", "## Done\n- a\n## Cost\n- 4\n## Next\nb", { done: ["a"], next: "b" }, "## Cost\n- 4"],
  ["one with no # marks", "Done\n- a\n\nCost\n- 4\n\nNext\nb", { done: ["a"], next: "b" }, "Cost\n- 4"],
  ["text that looks like a section", "## Goal\nDone\nNext: a", { goal: "Done\nNext: a" }],
  ["a heading in a fence", "## Goal\n```\n## Done\n```", { goal: "```\n## Done\n```" }],
  ["a second report", "## Done\n- a\n# Handoff: y\n## Done\n- b", { done: ["a"] }, "# Handoff: y\n## Done\n- b"],
])("reads a report with %s", (_name, body, fields, rest = "") => {
  const read = readReport(`# Handoff: x\nstatus: done\n${body}`);
  expect(read).toEqual({ report: { title: "x", status: "done", ...fields }, rest });
});

test.each([
  "- Red? Recommendation: yes. Default: no",
  "- Red? — recommend: yes. Default if no answer: no",
  "- Red? Default: no Recommend: yes.",
  "1. Red?\n   - **Recommend:** yes.\n   - **Default**: no",
  "- Red?\n- Recommend: yes.\n- Default: no",
  "Red?\nRecommend: yes.\nDefault: no",
])("reads the open question %j", (body) => {
  const read = readReport(`Handoff: x\nstatus: done\nOpen questions\n${body}`);
  expect(read?.report.openQuestions).toEqual([{ question: "Red?", recommendation: "yes.", default: "no" }]);
});

test("a question about a default is all question", () => {
  const read = readReport("Handoff: x\nstatus: done\nOpen questions\n- Which is the default: A or B?");
  expect(read?.report.openQuestions).toEqual([{ question: "Which is the default: A or B?" }]);
});

test.each([
  ["Status: **Done**.", "done", ""],
  ["status: ❌ blocked", "blocked", ""],
  ["status: `abandoned`", "abandoned", ""],
  ["status: paused (out of time)", "paused", "status: paused (out of time)"],
])("reads %j", (line, status, rest) => {
  expect(readReport(`# Handoff: x\n${line}`)).toEqual({ report: { title: "x", status }, rest });
});

test.each([
  "",
  "status: done\n## Done\n- a",
  "# Handoff: x\n## Done\n- a",
  "# Handoff: x\nstatus: starting",
  "# Handoff: x\nstatus: not done",
  "# Handoff: x\nstatus: done once the tests pass",
  "# Handoff: x\nstatus: done | blocked | abandoned | paused",
  "# Handoff: x\n## Goal\nstatus: done",
  "The handoff: x\nstatus: done",
  "> # Handoff: x\n> status: done",
  "```\n# Handoff: x\nstatus: done\n```",
])("%j is not a report", (each) => {
  expect(readReport(each)).toBeNull();
});

const awkward = fc.constantFrom(
  ...["none", "None.", "n/a", "\\", "## Done", "Next", "# Handoff: y", "Handoff:", "status: done", "to: jo", "Thanks,"],
  ...["Recommend:", "default:", "Default if no answer:", "Recommend\\:", "Default", "if no answer:", "?", ".", ":"],
  ...[
    "\n",
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "\u00a0",
    "- ",
    "-",
    " — ",
    "1. ",
    "**",
    "```",
    "~~~",
    "---",
    "(",
    ")",
    "word",
  ],
);

/** Normal form: every text is as `clean` leaves it, and is not empty. */
const string = fc
  .array(fc.oneof({ arbitrary: awkward, weight: 9 }, fc.string({ unit: "binary", maxLength: 3 })), { maxLength: 8 })
  .map((parts) => clean(parts.join("")))
  .filter((each) => each !== "");
const list = fc.array(string, { maxLength: 3 });
const question = fc.record(
  { question: string, recommendation: string, default: string },
  { requiredKeys: ["question"] },
);
const reports: fc.Arbitrary<Report> = fc.record(
  {
    ...{ title: string, when: string, from: string, to: string, goal: string, next: string },
    ...{ done: list, checked: list, notChecked: list, cantUndo: list },
    status: fc.constantFrom(...reportStatuses),
    openQuestions: fc.array(question, { maxLength: 3 }),
  },
  { requiredKeys: ["status"] },
);

test("JSON to text to JSON is the identity, whatever the texts hold", () => {
  const property = fc.property(reports, (each) => {
    expect(readReport(reportText(each))).toEqual({ report: each, rest: "" });
  });
  fc.assert(property, { seed: 4, numRuns: 2000 });
});

test("text to JSON to text loses no word, and reading it again gives the same report", () => {
  const sections = fc.constantFrom(
    "\n## Goal\n",
    "\n## Done\n- ",
    "\nChecked\n",
    "\n## Open questions\n",
    "\n## Cost\n",
  );
  const pieces = fc.array(fc.oneof(awkward, awkward, sections, fc.constant("@")), { maxLength: 40, size: "max" });
  const property = fc.property(pieces, (parts) => {
    let count = 0;
    const written = `# Handoff: @\nstatus: paused\n${parts.join("")}`.replaceAll("@", () => `w${count++}w`);
    const read = readReport(written);
    if (!read) return expect.unreachable();
    const again = reportText(read.report);
    expect(`${again}\n${read.rest}`.match(/w\d+w/g)?.sort()).toEqual(written.match(/w\d+w/g)?.sort());
    expect(readReport(again)).toEqual({ report: read.report, rest: "" });
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});
