// The mail page: the health of the mailbox, and a list of mails with what became of each.

import { html } from "hono/html";
import type { Health } from "../../gateway/gateway.ts";
import { recentMail, recentQueued } from "../../gateway/operate/mail.ts";
import { limits } from "../../limits.ts";
import type { Fate, SendState } from "../../tasks/mail-record.ts";
import { isRefused } from "../../tasks/refusal.ts";
import type { QueuedView, ReceivedView } from "../../tasks/wire/outputs.ts";
import { page, refusedPage } from "../ui/layout.ts";
import { mailBadge } from "../ui/mail-badges.ts";
import { ago, badge, empty, type Html, type Tone, tabs } from "../ui/pieces.ts";
import type { Call, Visit } from "../visit.ts";

/** One tab of the list. `undefined` among its fates or states stands for all of them. */
type Tray = { label: string; fates: (Fate | undefined)[]; states: (SendState | undefined)[]; nothing: string };

const trays: Record<string, Tray> = {
  stuck: {
    label: "Needs you",
    fates: ["held", "failed"],
    states: ["waiting"],
    nothing: "No mail needs you. A stranger's mail, or one that cannot be proven, is held here until you decide.",
  },
  received: { label: "Received", fates: [undefined], states: [], nothing: "No mail has come yet." },
  outgoing: { label: "Outgoing", fates: [], states: [undefined], nothing: "No mail has been sent yet." },
  undelivered: {
    label: "Undelivered",
    fates: [],
    states: ["queued", "failed", "bounced"],
    nothing: "No mail is queued, has failed or has bounced.",
  },
};

const carrierLooks = {
  ok: ["Working", "good"],
  starting: ["Starting", "plain"],
  failing: ["Failing: see the log", "bad"],
} satisfies Record<Health["imap"], [string, Tone]>;

export async function mailListPage(c: Call): Promise<Response> {
  const { visit } = c.var;
  const { gateway, caller, health } = visit;
  const named = Object.entries(trays);
  const [name, tray] = named.find(([key]) => key === c.req.query("tray")) ?? (named[0] as [string, Tray]);
  const more = Boolean(c.req.query("more"));
  const limit = more ? limits.largestPage : limits.pageSize;
  const mail: (ReceivedView | QueuedView)[] = [];
  for (const found of await Promise.all([
    ...tray.fates.map((fate) => recentMail(gateway, caller, { fate, limit })),
    ...tray.states.map((state) => recentQueued(gateway, caller, { state, limit })),
  ])) {
    if (isRefused(found)) return refusedPage(c, found);
    mail.push(...found.mail.toReversed());
  }
  const rows = mail.sort((one, other) => other.at.localeCompare(one.at)).map((one) => mailRow(visit, one));
  const here = `/mail?tray=${name}`;
  const older = !more && mail.length >= limit && html`<li><a class="more" href="${here}&more=yes">Older mail</a></li>`;
  const carrier = (state: Health["imap"]): Html => badge(...(carrierLooks[state] as [string, Tone]));
  const content = html`<div class="subject"><h1>Mail</h1>
      <p class="health"><span class="muted">${visit.address}${visit.mailboxes && " (local mode)"}</span>
        <span>Receiving ${carrier(health.imap)}</span> <span>Sending ${carrier(health.smtp)}</span></p></div>
    ${tabs(
      "Mail",
      named.map(([key, { label }]) => ({ href: `/mail?tray=${key}`, label, current: key === name })),
    )}
    ${rows.length > 0 ? html`<ul class="rows">${rows}${older}</ul>` : empty(tray.nothing)}`;
  return page(c, { title: "Mail", live: more ? `${here}&more=yes` : here }, content);
}

export function subjectOf(mail: ReceivedView | QueuedView): string {
  const kind = "kind" in mail && `${mail.webhook ? "Webhook call" : "Mail"}: ${mail.kind.replace("_", " ")}`;
  return mail.subject ?? (kind ? `${mail.task ? `[${mail.task}] ` : ""}${kind}` : "No subject");
}

function mailRow({ now }: Visit, mail: ReceivedView | QueuedView): Html {
  return html`<li id="mail-${mail.id}"><a class="row wide" href="/mail/${mail.id}">
    <span class="id">${mail.id}</span>
    <span class="title"><span dir="auto">${subjectOf(mail)}</span> ${mailBadge(mail)}
      ${mail.reason && html`<span class="said">${mail.reason}</span>`}</span>
    <span class="who">${"to" in mail ? `to ${mail.to}` : mail.from}</span>
    ${ago(mail.at, now)}
  </a></li>`;
}
