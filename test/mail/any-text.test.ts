import fc from "fast-check";
import { expect, test } from "vitest";
import { classify } from "../../src/mail/read/automatic/classify.ts";
import { readAddressee, readTopic } from "../../src/mail/read/commands/addressee.ts";
import { withoutPlaceholderLines } from "../../src/mail/read/commands/placeholders.ts";
import { readCommands } from "../../src/mail/read/commands/read-commands.ts";
import { readAgentGist } from "../../src/mail/read/gist/agent.ts";
import { readPersonGist } from "../../src/mail/read/gist/person.ts";
import { maskCodes } from "../../src/mail/read/mask-codes.ts";

const pieces = [
  ..."done|pass to|remember|list|blocked on|Status|T-9|.kabcdefghij234567abcd|# Handoff:|to:|Hi|Thanks|but".split("|"),
  ..."code|482913|https://example.com/login?token=|Action: failed|jo@example.com|<why>|✅|\ud83d|```|**".split("|"),
  ..."  \n\n:,.?<>-@",
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: "max" }).map((parts) => parts.join(""));
const runs = { seed: 42, numRuns: 1000 };

test("no text makes a reader throw", () => {
  const read = (body: string): void => {
    const hasCommand = readCommands(body).length > 0;
    for (const reader of [withoutPlaceholderLines, readTopic, maskCodes]) reader(body);
    readAgentGist(body, false, { about: body });
    readPersonGist({ text: body, forwarded: null }, false, { names: ["grok"], others: [], title: body, shown: body });
    readAddressee(body, ["grok"]);
    const parts = {
      headers: [],
      from: "postmaster@example.com",
      subject: `Undeliverable${body}`,
      body,
      attachments: [],
    };
    classify(parts, { text: body, hasCommand, isForward: false });
  };
  fc.assert(fc.property(text, read), runs);
});

test("no text commands from inside a member's words, material or a quote", () => {
  let commanding = 0;
  const read = (body: string, mark: string): void => {
    if (readCommands(body).length > 0) commanding++;
    expect(readCommands(mark + body.replaceAll("\n", `\n${mark}`))).toEqual([]);
  };
  fc.assert(fc.property(text, fc.constantFrom("» ", "| ", "> "), read), { ...runs, numRuns: 2000 });
  expect(commanding, "texts that would command if they were not marked").toBeGreaterThan(30);
});

test("a sentence before or after a command is never lost", () => {
  let commanding = 0;
  const read = (before: string, command: string, after: string): void => {
    const mail = ["First we asked Jo.", before, command, after, "Then we went home."].join("\n");
    const notes = readCommands(mail).map(({ note }) => note);
    if (notes.length === 0) return;
    commanding++;
    expect(notes.join("\n")).toMatch(/First we asked Jo\.[\s\S]*Then we went home\./);
  };
  const command = fc.constantFrom("", "done T-9", "Status: blocked", "review T-9: see below");
  fc.assert(fc.property(text, command, text, read), runs);
  expect(commanding, "mails that had a command").toBeGreaterThan(300);
});
