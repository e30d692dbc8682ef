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
  const read = (body: string, mark: string): void => {
    expect(readCommands(mark + body.replaceAll("\n", `\n${mark}`))).toEqual([]);
  };
  fc.assert(fc.property(text, fc.constantFrom("» ", "| ", "> "), read), runs);
});

test("a sentence before or after a command is never lost", () => {
  const read = (body: string): void => {
    const notes = readCommands(`First we asked Jo.\n${body}\nThen we went home.`).map((command) => command.note);
    if (notes.length === 0) return;
    expect(notes.join("\n")).toMatch(/First we asked Jo\.[\s\S]*Then we went home\./);
  };
  fc.assert(fc.property(text, read), runs);
});
