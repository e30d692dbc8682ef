import { describe, expect, test } from "vitest";
import { limits } from "../../src/limits.ts";
import { readMail } from "../../src/mail/read/read-mail.ts";
import { sourceText } from "../../src/mail/read/source-text.ts";
import { readSubject } from "../../src/mail/read/subject.ts";
import { attached, file, HEAD, html, image, multipart, plain, read } from "./mails.ts";

const KEY = "kabcdefghij234567wxyz";
const withParts = (...parts: string[]): string => HEAD + multipart("mixed", [plain("See this."), ...parts]);

const fileNames = async (mail: string): Promise<string[]> => (await read(mail)).files.map(({ name }) => name);

describe("headers", () => {
  test("a header block alone is enough", async () => {
    const thread =
      "Message-ID: m@example.com\nIn-Reply-To: <b@x.test>\nReferences: <a@x.test>\n <b@x.test> <c@x.test>\n";
    const rest = "Cc: Crew: a@example.com, B@example.com;\nContent-Type: multipart/mixed; boundary=x";
    expect(await read(HEAD + thread + rest)).toMatchObject({
      from: "grok@example.com",
      cc: ["a@example.com", "b@example.com"],
      title: "[T-42] Cut the film",
      messageId: "<m@example.com>",
      parents: ["<b@x.test>", "<c@x.test>", "<a@x.test>"],
      text: "",
    });
  });

  test.each([
    "From: a@example.com\nFrom: b@example.com",
    "From: a@example.com\nFrom : b@example.com",
    "From: a@example.com, b@example.com",
    "From: Grok",
    "Subject: none",
  ])("%j has no one sender", async (headers) => {
    expect((await read(`${headers}\n\ndone`)).from).toBeNull();
  });

  test("a date that cannot be read is none, not the present", async () => {
    expect((await read(`${HEAD}Date: soon\n\nx`)).date).toBeNull();
  });

  test("two deliveries have one fingerprint, and another body has another", async () => {
    const { fingerprint } = await read(`${HEAD}\ndone\n`);
    expect((await read(`Received: by mx.test\n${HEAD}\ndone\n`.replaceAll("\n", "\r\n"))).fingerprint).toBe(
      fingerprint,
    );
    expect((await read(`${HEAD}\nblocked\n`)).fingerprint).not.toBe(fingerprint);
  });

  test("no string holds a NUL", async () => {
    const parts = [
      html("a&#0;\0b"),
      file('Content-Type: application/json; name="a\0.json"', '{"status":"done","note":"\\u0000"}'),
    ];
    const reading = await read(`Subject: =?utf-8?q?a=00b?=\nX-\0: \0\n${multipart("mixed", parts)}`);
    expect(JSON.stringify(reading)).not.toContain("\\u0000");
  });

  test.each([
    ["RE[2]: AW: Fwd: Invoice", "Invoice", "reply"],
    ["TR : Facture", "Facture", "forward"],
    ["[Fwd: Invoice]", "Invoice", "forward"],
    ["[team] Fw: Invoice", "[team] Invoice", "forward"],
    ["[T-42] Fwd: Invoice", "[T-42] Invoice", "nothing"],
    ["Urgent: Invoice", "Urgent: Invoice", "nothing"],
  ])("the title of %s", (subject, title, says) => {
    expect(readSubject(subject)).toMatchObject({ title, says });
  });
});

describe("keys", () => {
  test.each([
    ["a plus address", `Cc: intray+${KEY.toUpperCase()}@example.com\n\nx`],
    ["a mailto link", multipart("alternative", [plain("x"), html(`<a href="mailto:a?body=ref%20${KEY}%5D">Done</a>`)])],
    ["quoted-printable", `Content-Transfer-Encoding: quoted-printable\n\n> ${KEY.slice(0, 9)}=\n${KEY.slice(9)}`],
    ["base64", file("Content-Type: text/plain", `> ${KEY}`)],
    ["HTML that breaks it up", html(`${KEY.slice(0, 9)}<wbr>${KEY.slice(9)}`)],
  ])("are found in %s", async (_, rest) => {
    expect((await read(HEAD + rest)).keys).toEqual([KEY]);
  });

  test.each([
    ["%20", true],
    ["%2520", true],
    ["%25", true],
    ["%252520", false],
    ["%25a", false],
  ])("after %s: %s", async (before, isKey) => {
    expect((await read(`${HEAD}\nref${before}${KEY}`)).keys).toEqual(isKey ? [KEY] : []);
  });

  test("are found in returned mail, but not in forwarded mail", async () => {
    const card = attached(file("From: intray@example.com\nContent-Type: text/plain", `[Intray ref ${KEY}]`));
    const status =
      "Content-Type: message/delivery-status\n\nFinal-Recipient: rfc822; a@x.test\nAction: failed\nStatus: 5.1.1\n\n";
    const bounce = multipart("report; report-type=delivery-status", [plain("Undeliverable"), status, card], "b");
    expect(await read(`From: MAILER-DAEMON@x.test\n${bounce}`)).toMatchObject({
      kind: "bounce",
      keys: [KEY],
      forwarded: null,
    });
    expect((await read(withParts(card))).keys).toEqual([]);
  });
});

describe("an answer", () => {
  const earlier = "From: jo@example.test\nDate: 3 May 2026 10:00\nSubject: Invoice\n\nPay.";
  const marked = `Begin forwarded message:\n${earlier}`;
  const quoted = (text: string): string => text.replace(/^/gm, "> ");

  test.each([
    ["a marker", marked, true],
    ["a marker that opens a quote", quoted(marked), true],
    ["a marker inside a quote", quoted(`See this.\n${marked}`), false],
    ["a header block alone", earlier, false],
  ])("with %s is a forward or not", async (_, below, isForward) => {
    expect((await read(`${HEAD}\nLook.\n\n${below}`)).forwarded !== null).toBe(isForward);
  });

  test.each(["Stuck", "\u017ftuck", "This is stuck", "I’m stuck"])(
    "%s is a command, whatever it opens with",
    async (words) => {
      expect((await read(`${HEAD}\n${words}`)).commands).toEqual([{ name: "blocked" }]);
    },
  );
});

describe("files", () => {
  test("names are decoded, have no path and are never empty", async () => {
    const mail = withParts(
      file(
        "Content-Type: application/pdf\nContent-Disposition: attachment; filename*=utf-8''%E8%AB%8B%E6%B1%82.pdf",
        "x",
      ),
      file('Content-Type: application/pdf; name="=?iso-8859-1?q?M=E4rz.pdf?="', "x"),
      file('Content-Type: application/pdf; name="../../etc/a.pdf"', "x"),
      file("Content-Type: application/pdf", "x"),
    );
    expect(await fileNames(mail)).toEqual(["請求.pdf", "März.pdf", "a.pdf", "attachment.pdf"]);
  });

  test("a text file attached inline is not part of the body", async () => {
    const reading = await read(
      withParts(file("Content-Type: text/plain\nContent-Disposition: inline; filename=log.txt", "Status: done")),
    );
    expect(reading).toMatchObject({ text: "See this.", commands: [], files: [{ name: "log.txt" }] });
  });

  test("a pasted or attached picture stays, and a signature's or a quote's goes", async () => {
    const body = html(
      '<p>Look:</p><img src="cid:pasted.png"><p>Thanks,<br>Dana</p><img src="cid:brand.png"><img src="cid:dot.png">' +
        '<blockquote><img src="cid:old.png"></blockquote>',
    );
    const images = [
      image("pasted.png", 500, 180),
      image("brand.png", 500, 120),
      image("dot.png", 24, 24),
      image("old.png", 900, 600),
    ];
    const mail =
      HEAD + multipart("mixed", [multipart("related", [body, ...images]), image("logo.png", 24, 24, "attachment")]);
    expect(await fileNames(mail)).toEqual(["pasted.png", "logo.png"]);
  });

  test("signatures and our own JSON-LD part go, and what we cannot read is flagged", async () => {
    const mail = withParts(
      file("Content-Type: application/pkcs7-signature; name=smime.p7s", "x"),
      file("Content-Type: application/ld+json; name=task.jsonld\nContent-Purpose: Machine-readable", "{}"),
      file("Content-Type: application/ms-tnef; name=winmail.dat", "x"),
    );
    expect((await read(mail)).files).toMatchObject([{ name: "winmail.dat", unreadable: true }]);
  });

  test("encrypted mail is a file that we cannot read", async () => {
    const parts = [
      file("Content-Type: application/pgp-encrypted", "Version: 1"),
      file("Content-Type: application/octet-stream", "x"),
    ];
    expect((await read(HEAD + multipart("encrypted", parts))).files).toMatchObject([{ unreadable: true }]);
    const armoured = await read(`${HEAD}\n-----BEGIN PGP MESSAGE-----\n\nhQEMA\n-----END PGP MESSAGE-----\n`);
    expect(armoured).toMatchObject({ text: "", files: [{ name: "encrypted.asc", unreadable: true }] });
  });

  test.each([
    ['{"status":"done","note":"Cut"}', true],
    ['\ufeff{"task":"T-42"}', true],
    ['{"status":"ok"}', false],
    ['{"status":"done","rows":3}', false],
    ['[{"status":"done"}]', false],
    ['{"status":"done"', false],
  ])("%s as an answer: %s", async (text, isAnswer) => {
    const { json, files } = await read(withParts(file("Content-Type: application/json; name=a.json", text)));
    expect([json.length, files.length]).toEqual(isAnswer ? [1, 0] : [0, 1]);
  });

  test("a forwarded mail's JSON is only a file", async () => {
    const inner = multipart(
      "mixed",
      [file("Content-Type: application/json; name=a.json", '{"status":"done"}')],
      "inner",
    );
    expect(await read(withParts(attached(`From: jo@example.test\n${inner}`)))).toMatchObject({
      json: [],
      files: [{ name: "a.json" }],
    });
  });
});

describe("limits", () => {
  const nested = (depth: number, wrap: (inner: string, level: number) => string): string =>
    depth === 0 ? plain("done") : wrap(nested(depth - 1, wrap), depth);
  const inMultipart = (inner: string, level: number): string => multipart("mixed", [inner], `b${level}x`);
  const manyParts = (count: number): string => multipart("mixed", Array(count).fill(plain("x")));

  test.each([
    ["35 MB", () => "x".repeat(limits.mailBytes + 1)],
    ["25 MB", () => `Content-Type: application/pdf\n\n${"x".repeat(limits.fileBytes + 1)}`],
    ["1,000 parts", () => manyParts(limits.mailParts + 1)],
    ["1,000 parts", () => multipart("mixed", [attached(manyParts(600)), attached(manyParts(600))], "outer")],
    ["20 deep", () => nested(limits.mailDepth + 1, inMultipart)],
    ["20 deep", () => nested(limits.mailDepth + 1, attached)],
    ["1 MB", () => `X-Long: ${"x".repeat(2_000_000)}\n\n`],
  ])("past %s, the limit is named", async (limit, mail) => {
    expect(await readMail(Buffer.from(HEAD + mail()))).toEqual({ overLimit: expect.stringContaining(limit) });
  });

  test("a mail at the limits is read", async () => {
    expect((await read(HEAD + nested(limits.mailDepth, inMultipart))).text).toBe("done");
    expect((await read(HEAD + manyParts(limits.mailParts))).text).toContain("x");
  });

  test("a multipart whose boundary never comes keeps its words", async () => {
    expect((await read(`${HEAD}Content-Type: multipart/mixed; boundary=x\n\nWhich cut?`)).text).toBe("Which cut?");
  });
});

test("the source has the whole thread and the attached messages", async () => {
  const inner = `From: Jo <jo@example.test>\nSubject: Invoice\n${html("Pay.<blockquote>Older.</blockquote>")}`;
  expect(await sourceText(Buffer.from(withParts(attached(inner))))).toBe(
    "From: Grok <grok@example.com>\nTo: intray@example.com\nSubject: Re: [T-42] Cut the film\n\nSee this.\n\n" +
      "---------- Attached message ----------\nFrom: Jo <jo@example.test>\nSubject: Invoice\n\nPay.\n> Older.",
  );
});

test("messages that are attached inside each other cannot multiply a mail's size", async () => {
  const wrap = "From: a@example.com\r\nContent-Type: message/rfc822\r\n\r\n";
  const inner = `From: a@example.com\r\n\r\n${`${"x".repeat(998)}\r\n`.repeat(6000)}`;
  expect(await readMail(Buffer.from(wrap.repeat(19) + inner))).toEqual({ overLimit: expect.stringContaining("50 MB") });
  expect(await readMail(Buffer.from(wrap.repeat(3) + inner))).toMatchObject({ kind: "message" });
});

test("a pasted picture does not push the words below it out of what is read", async () => {
  const html = `<p>Above</p><img src="data:image/png;base64,${"A".repeat(3_000_000)}"><p>Below</p>`;
  const reading = await readMail(Buffer.from(`From: a@example.com\r\nContent-Type: text/html\r\n\r\n${html}`));
  expect([reading.text.split(/\s+/), reading.files.map(({ bytes }) => bytes.length)]).toEqual([
    ["Above", "Below"],
    [2_250_000],
  ]);
});
