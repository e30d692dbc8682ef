import { buffer } from "node:stream/consumers";
import MimeNode from "nodemailer/lib/mime-node";
import { expect, test, vi } from "vitest";
import { compose } from "../../src/smtp/compose.ts";

const letter = {
  from: { name: "Intray", address: "intray@example.com" },
  to: "zoë@example.com",
  subject: "[T-42] Café",
  date: new Date(0),
  messageId: "<a@example.com>",
  references: [],
  headers: {},
  html: `<p style="margin:0">${"wide ".repeat(40)}</p>\n`,
  jsonLd: "{}",
};
const files = [0, 57, 58, 57 * 1024, 57 * 1024 + 1].map((size) => ({
  name: "März.txt",
  type: "text/plain",
  bytes: Buffer.alloc(size, "a\n"),
}));

test.each([
  ["short lines", "a\nb\r\nc\rd\n", []],
  ["long lines and accents", `${"» é=".repeat(60)} \n.\n`, []],
  ["no text", "", []],
  ["files that end at and past a line's end", "a\n", files],
])("a letter with %s has the bytes that nodemailer's streams give", async (_, text, attached) => {
  const built = vi.spyOn(MimeNode.prototype, "buildHeaders");
  const composed = compose({ ...letter, text, files: attached });
  const raw = Buffer.isBuffer(composed) ? composed : await buffer(composed);
  const message = built.mock.contexts[0];
  built.mockRestore();
  for (const [at, { bytes }] of attached.entries()) message.childNodes[at + 1].setContent(bytes);
  message.newline = "windows";
  expect(raw.toString()).toBe((await message.build()).toString());
});
