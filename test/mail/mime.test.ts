// The reader calls mailparser's steps itself, so it must find in a mail what mailparser finds on its own.

import { readdirSync, readFileSync } from "node:fs";
import { simpleParser } from "mailparser";
import { expect, test } from "vitest";
import { splitMime } from "../../src/mail/read/mime/split-mime.ts";

const split = (mail: string | Buffer) =>
  splitMime(Buffer.from(mail as string, "latin1"), { parts: 0, attached: 0, plain: 0, html: 0 }, 0);
const whole = (mail: string | Buffer) =>
  simpleParser(Buffer.from(mail as string, "latin1"), { keepDeliveryStatus: true, ignoreEmbedded: true });

test("the fixtures have the headers and files that mailparser gives them", async () => {
  const folder = new URL("../fixtures/", import.meta.url);
  for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".eml"))) {
    const raw = readFileSync(new URL(name, folder));
    const [ours, theirs] = [await split(raw), await whole(raw)];
    expect(ours, name).toMatchObject({ broken: false, headerLines: theirs.headerLines, subject: theirs.subject ?? "" });
    expect(ours.from?.value, name).toEqual(theirs.from?.value);
    const files = ours.files.map(({ bytes, contentId }) => [bytes, contentId]);
    expect(files, name).toEqual(
      expect.arrayContaining(theirs.attachments.map(({ content, cid }) => [content, cid ?? null])),
    );
  }
});

const long = "é€ ".repeat(40_000);

test.each([
  ["charset=utf-8", "8bit", "caf\xc3\xa9\r\r\nend\r"],
  ["charset=UTF8", "7bit", ""],
  ["charset=iso-8859-1; format=flowed; delsp=yes", "quoted-printable", "caf=E9=20\r\nau lait=\r\n!"],
  ["charset=utf-16le", "base64", Buffer.from("café", "utf16le").toString("base64")],
  ["charset=iso-2022-jp", "7bit", "\x1b$B$3$s\x1b(B"],
  ["charset=utf-7", "7bit", "+ADw-b+AD4-"],
  ["charset=no-such", "x-odd", "caf\xc3\xa9"],
  ["charset=utf-8", "base64", Buffer.from(long).toString("base64").replace(/.{75}/g, "$&\r\n")],
  ["charset=utf-8", "quoted-printable", encodeURIComponent(long).replaceAll("%", "=")],
])("text with %s in %s is what mailparser makes of it", async (parameters, encoding, body) => {
  const mail = `Content-Type: text/plain; ${parameters}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}`;
  expect((await split(mail)).root?.textContent).toBe((await whole(mail)).text ?? "");
});

test("what follows a closing boundary belongs to no part", async () => {
  const { root } = await split("Content-Type: text/plain; boundary=b\n\nabove\n--b--\nbelow\n");
  expect(root?.textContent).toBe("above\n");
});

test("a file of no stated type has that of its name, and its first Content-ID", async () => {
  const { files } = await split(
    "Content-Type: application/octet-stream; name=a.png\nContent-ID: < one >\nContent-ID: <two>\n\nx",
  );
  expect(files).toMatchObject([{ type: "image/png", contentId: "one", inline: true, named: true }]);
});
