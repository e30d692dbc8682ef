import { expect, test } from "vitest";
import { parseServerUrl, serverWords } from "../../src/rfc/mail-server.ts";

test.each([
  ["imaps://mail.test", "mail.test", 993, "implicit"],
  ["imap://Mail.test/", "mail.test", 143, "starttls"],
  ["smtps://mail.test", "mail.test", 465, "implicit"],
  ["smtp://mail.test", "mail.test", 587, "starttls"],
  ["smtp://mail.test:80", "mail.test", 80, "starttls"],
  ["smtp://localhost:2525", "localhost", 2525, "none"],
  ["imap://127.0.0.2", "127.0.0.2", 143, "none"],
  ["imap://[0:0:0:0:0:0:0:1]:1143", "::1", 1143, "none"],
  ["imap://[2001:db8::1]", "2001:db8::1", 143, "starttls"],
  ["imap://127.0.0.1.evil.test", "127.0.0.1.evil.test", 143, "starttls"],
  ["imaps://localhost", "localhost", 993, "implicit"],
])("%s", (url, host, port, tls) => {
  expect(parseServerUrl(url, url.slice(0, 4))).toEqual({ host, port, tls });
});

test.each([
  ["me%40a.test:p%25%3A", "me@a.test", "p%:"],
  ["me@a.test:p@s:s/w#o?r d", "me@a.test", "p@s:s/w#o?r d"],
  ["me@a.test", "me@a.test", ""],
])("the login %s", (login, user, password) => {
  expect(parseServerUrl(`imaps://${login}@mail.test`, "imap")).toMatchObject({
    host: "mail.test",
    login: { user, password },
  });
});

test.each([
  "me:secret@mail.test",
  "smtps://me:secret@mail.test",
  "imaps://me:secret",
  "imaps://me:secret@",
  "imaps://:secret@mail.test",
  "imaps://me:secret%@mail.test",
  "imaps://me:secret@mail.test:0",
  "imaps://me:secret@mail.test:65536",
  "imaps://me:secret@mail.test/INBOX",
  "imaps://me:secret@::1",
])("%s is a problem that does not show the password", (url) => {
  expect(parseServerUrl(url, "imap")).toEqual({ problem: expect.not.stringContaining("secret") });
});

test("a server's words lose the password and their line breaks", () => {
  const server = parseServerUrl("imaps://me:a+b(@mail.test", "imap");
  expect(serverWords('Bad command:\r\n LOGIN me "a+b("', server)).toBe('Bad command: LOGIN me "[password]"');
});
