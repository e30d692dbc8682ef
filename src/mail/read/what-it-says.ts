// Works out a mail's title, the sender's own words, and the mail that it forwards.

import { findForward, newestMessage } from "./forward.ts";
import { bodyText } from "./mime/body.ts";
import { headerOf, type Mail } from "./mime/open-mail.ts";
import type { Forwarded } from "./reading.ts";
import { namesTask, readSubject, type Subject } from "./subject.ts";
import { withoutHistory } from "./text/history.ts";
import { toLines } from "./text/lines.ts";
import { newText } from "./text/new-text.ts";
import { unflatten } from "./text/unflatten.ts";

export type Said = {
  title: string;
  text: string;
  forwarded: Forwarded | null;
  alsoForwarded: Forwarded[];
  /** False in a forward, even one whose forwarded part could not be told from the rest. */
  mayCommand: boolean;
};

const citation = /<blockquote [^<>]{0,300}(?:type="?cite|gmail_quote)/i;

/** Tells the sender's own words from what they quote or forward. */
export function whatItSays(mail: Mail, body: string): Said {
  const subject = readSubject(mail.subject);
  const { title } = subject;
  const sender = `${mail.from[0]?.name ?? ""} ${mail.from[0]?.address.split("@")[0] ?? ""}`.slice(0, 200);
  const lines = toLines(unflatten(body));
  const hasParent = Boolean(headerOf(mail, "in-reply-to") || headerOf(mail, "references"));
  const isFresh = subject.says === "nothing" && !hasParent && !namesTask(title);
  const inline = findForward(lines, subject, isFresh);
  const [forwarded = null, ...alsoForwarded] = [...(inline ? [inline.forwarded] : []), ...attachedMails(mail, subject)];

  let own = withoutHistory(inline?.around ?? lines, title, isFresh ? "all" : "introduced");
  // The plain part does not show where the quote ends, but the HTML does, and an answer may stand below it.
  if (own.wasCut && !forwarded && mail.body.some(({ plain, html }) => plain && citation.test(html))) {
    const fromHtml = withoutHistory(toLines(bodyText(mail.body, "html")), title, "none");
    if (fromHtml.runs.slice(1).some((run) => run.some((line) => line.bare))) own = fromHtml;
  }
  const mayCommand = forwarded === null && !subject.prefix.startsWith("fw");
  return {
    title: title || readSubject(forwarded?.subject ?? "").title,
    text: newText(own.runs, sender),
    forwarded,
    alsoForwarded,
    mayCommand,
  };
}

/** The newest comes first, and the others keep their order. Each is followed by those that are attached to it. */
function attachedMails(mail: Mail, subject: Subject): Forwarded[] {
  // Outlook can be set to attach the mail that it answers, and such a reply is not a forward.
  const answered = subject.says === "forward" ? "" : headerOf(mail, "in-reply-to");
  const isAnswered = (one: Mail): boolean =>
    answered !== "" && headerOf(one, "message-id") === answered && namesTask(one.subject);
  const mails = mail.attached.filter((one) => !isAnswered(one));
  const newest = mails.reduce<Mail | null>(
    (best, one) => (!best || Number(one.date) > Number(best.date) ? one : best),
    null,
  );
  if (!newest) return [];
  return [newest, ...mails.filter((one) => one !== newest)].flatMap((one) => {
    const inner = attachedMails(one, subject);
    // A mail with no words of its own only wraps another, and takes that one's.
    const text = newestMessage(bodyText(one.body), readSubject(one.subject).title) || (inner.shift()?.text ?? "");
    return [{ from: one.from[0]?.address ?? "", subject: one.subject, date: headerOf(one, "date"), text }, ...inner];
  });
}
