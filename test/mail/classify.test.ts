import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { classify } from "../../src/mail/read/automatic/classify.ts";
import { readCommands } from "../../src/mail/read/commands/read-commands.ts";
import { readMail } from "../../src/mail/read/read-mail.ts";
import type { MailKind } from "../../src/mail/read/reading.ts";

const folder = new URL("../fixtures/automatic/", import.meta.url);

describe.each(readdirSync(folder).filter((name) => name.endsWith(".eml")))("%s", (name) => {
  const raw = readFileSync(new URL(name, folder), "utf8");
  const expected: object = JSON.parse(readFileSync(new URL(name.replace(/eml$/, "json"), folder), "utf8"));

  test.each(["\n", "\r\n"])("with %j", async (lineEnd) => {
    expect(await readMail(Buffer.from(raw.replace(/\r?\n/g, lineEnd)))).toMatchObject(expected);
  });
});

/** A reply from Sam to a card, with these headers added or replaced. */
function kindOf(changed: Record<string, string>, body: string): MailKind {
  const all = {
    from: "sam@example.com",
    subject: "Re: [T-9] Flights",
    "in-reply-to": "<card@example.com>",
    ...changed,
  };
  const headers = Object.entries(all).map(([name, value]) => ({ name, value }));
  return classify(
    { headers, from: all.from, subject: all.subject, body, attachments: [] },
    { text: body, hasCommand: readCommands(body).length > 0, isForward: false },
  ).kind;
}

type Case = [Record<string, string>, string];
const marked = { "auto-submitted": "auto-replied" };
const daemon = { from: "mailer-daemon@example.com" };
const fresh = { "in-reply-to": "" };

const cases: Record<MailKind, Case[]> = {
  message: [
    [marked, "Done. This is an automated response."],
    [marked, "Done. The out of office reply is switched on."],
    [{ ...marked, "x-autoreply": "yes", precedence: "bulk" }, "done: Booked. I am out of the office until Monday."],
    [{ ...marked, subject: "Holiday Re: [T-9] Flights" }, "**Blocked:** I need the card. Back on Monday."],
    [marked, "Done. The room is booked until Friday, and the vacation plan is attached."],
    [{ ...marked, subject: "[EXTERNAL] Re: [T-9] Flights" }, "Done."],
    [{}, "All done. Back on 4 January, no mail until then."],
    [marked, "blocked T-9: I am away from my tools"],
    [{ ...marked, subject: "Auto: Re: [T-9] Flights" }, "Done."],
    [{ "auto-submitted": "No (a person)" }, "Which airline?"],
    [{ "auto-submitted": "auto-forwarded" }, "Which airline?"],
    [{ "x-auto-response-suppress": "All" }, "Which airline?"],
    [{ precedence: "bulk" }, "Which airline?"],
    [{}, "Done. I am out of the office until Monday with limited access to email."],
    [{}, "I'm out of the office until Monday, I'll look at the fares then."],
    [{}, "I'm on holiday with limited access to email, but Jo has the card."],
    [{}, "I am away today. The fares are in the second tab of the sheet. Please contact Jo for the card."],
    [{}, "Ich bin morgen nicht im Büro, die Tickets liegen bei Jo."],
    [{}, "Your message could not be delivered, it said. 550 5.1.1 User unknown"],
    [{}, "Jo reacted to your message with some surprise."],
    [{}, "Jo reacted to your message:\nshe wants the train."],
    [{ subject: "Re: Automatic reply: [T-9] Flights" }, "I am back now."],
    [{ ...fresh, subject: "Vacation: book flights" }, "grok, Lisbon in May"],
    [{ ...fresh, subject: "Automatic reply for the sales inbox" }, "grok, set one up"],
    [{ ...fresh, subject: "Read: the new lease" }, "grok, any traps?"],
    [{ ...fresh, subject: "Undeliverable: invoice" }, "grok, this could not be delivered. Find out why."],
    [{ ...fresh, from: "admin@example.com", subject: "Parcel" }, "grok, the parcel was not delivered"],
    [{ from: "postmaster@example.com" }, "The mail could not be delivered because of a typo. Fixed."],
  ],
  auto_reply: [
    [marked, "Working on your request."],
    [marked, "All done. Back on 4 January, no mail until then."],
    [marked, "Finished! I'm off for the holidays. Note: Jo covers for me."],
    [{ ...marked, subject: "Gone fishing Re: [T-9] Flights" }, "Done. See you in May."],
    [{ ...marked, precedence: "bulk" }, "Stuck. Somewhere in the Alps."],
    [{ "x-autorespond": "1" }, "Approved. Enjoy the summer."],
    [{ "return-path": "<>" }, "Will do, returning on the 4th."],
    [marked, "Your message to the airline could not be delivered."],
    [{ "x-autoreply": "yes" }, "We have your mail."],
    [marked, "Thanks! Will do. I'm out of the office until 4 May."],
    [{ subject: "Automatic reply: [T-9] Flights" }, "Blocked. Back on 4 May."],
    [{ subject: "Automatic reply: [T-9] Flights", "return-path": "<>" }, "Your mail will not be delivered to me."],
    [{ subject: "Réponse automatique : [T-9] Flights" }, "De retour le 4 mai."],
    [{ subject: "自動応答: [T-9] Flights" }, "5月4日に戻ります。"],
    [{ subject: "Out of office Re: [T-9] Flights" }, "Back on 4 May."],
    [{ subject: "Re: [T-9] Flights (Auto-Reply)" }, "Back on 4 May."],
    [{ "return-path": "<>" }, "Back on 4 May."],
    [{}, "This is an automatic reply. We answer within two days."],
    [{}, "I am out of the office until 4 May and will reply when I return."],
    [
      {},
      "Thank you for your e-mail. I’m currently on parental leave.\n\nFor urgent matters, please contact Jo.\n\nSam",
    ],
    [{}, "Ich bin bis zum 4. Mai nicht im Büro. In dringenden Fällen wenden Sie sich an Jo."],
    [{}, "Je suis absente jusqu'au 4 mai. En cas d'urgence, contactez Jo."],
    [{}, "Estaré fuera de la oficina hasta el 4 de mayo. Para asuntos urgentes, escriba a Jo."],
    [{}, "Я нахожусь в отпуске до 4 мая. По срочным вопросам пишите Джо."],
    [{}, "5月4日まで不在にしております。お急ぎの場合は佐藤までご連絡ください。"],
  ],
  bounce: [
    [{ ...daemon, subject: "Undeliverable: [T-9] Delivery delayed: chase it" }, "No such mailbox."],
    [{ ...daemon, subject: "Failure" }, "It has been delayed for 5 days and we have given up."],
    [{ from: "postmaster@example.com", subject: "Unzustellbar: [T-9] Flights" }, "Das Postfach ist voll."],
    [{ from: "gateway@example.com", subject: "Notice", "return-path": "<>" }, "Unable to deliver to jo@example.com"],
  ],
  delay: [
    [{ ...daemon, subject: "Notice" }, "Your mail could not be delivered yet. We will keep trying for 3 days."],
    [{ from: "postmaster@example.com", subject: "Zustellung verzögert: [T-9] Flights" }, "jo@example.com"],
  ],
  report: [
    [{ ...daemon, subject: "Notice" }, "Your message was successfully delivered."],
    [{ ...marked, subject: "Gelesen: [T-9] Flights" }, "Ihre Nachricht wurde gelesen."],
    [{ subject: "Read: [T-9] Flights" }, "Your message\n To: Sam\n\n was read on Monday."],
    [{}, "[like]   Sam J. Lee reacted to your message:\n________________________________"],
    [{}, "✅\n\nSam Lee reacted via Gmail\n\nOn Monday Intray wrote:"],
    [{ "content-disposition": "reaction" }, "✅"],
  ],
};

describe.each(Object.entries(cases))("%s", (kind, examples) => {
  test.each(examples)("%j %j", (headers, body) => {
    expect(kindOf(headers, body)).toBe(kind);
  });
});
