import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readMail } from "../../src/mail/read/read-mail.ts";

// Each .eml has its expected reading beside it, with commands and files by name. All are model-labelled.
describe.each(["replies", "forwards"])("%s", (set) => {
  const folder = new URL(`../fixtures/${set}/`, import.meta.url);
  const names = readdirSync(folder).flatMap((file) => (file.endsWith(".eml") ? [file.slice(0, -4)] : []));

  test.each(names)("%s", async (name) => {
    const mail = readFileSync(new URL(`${name}.eml`, folder), "latin1");
    const expected = JSON.parse(readFileSync(new URL(`${name}.json`, folder), "utf8"));
    for (const lineEnd of ["\n", "\r\n", "\r"]) {
      const reading = await readMail(Buffer.from(mail.replace(/\r?\n/g, lineEnd), "latin1"));
      if ("overLimit" in reading) throw new Error(reading.overLimit);
      const { kind, title, text, forwarded, commands, files } = reading;
      expect({
        kind,
        title,
        text,
        forwarded,
        commands: commands.map((command) => command.name),
        files: files.map((file) => file.name),
      }).toMatchObject({ kind: "message", ...expected });
    }
  });
});
