// Local mode only: read any member's mail, and write as that member.

import { html } from "hono/html";
import { readLocalMailbox, type ShownMail, sendLocalMail } from "../../gateway/operate/local-mailbox.ts";
import type { LocalMailboxes } from "../../gateway/ports.ts";
import { isRefused } from "../../tasks/refusal.ts";
import { localMailInput, validate } from "../../tasks/wire/inputs.ts";
import { Form } from "../ui/controls.ts";
import { type Draft, submitted } from "../ui/form.ts";
import { page, refusedPage } from "../ui/layout.ts";
import { ago, empty, type Html, tabs } from "../ui/pieces.ts";
import type { Board, Call, Visit } from "../visit.ts";

export function localMailboxRoutes(board: Board, boxes: LocalMailboxes): void {
  board.get("/mailbox/:name?", (c) => mailboxPage(c, boxes, c.req.param("name")));
  board.post("/mailbox/:name/:answers?", async (c) => {
    const { fields, caller, refused } = await submitted(c);
    const { name, answers = "" } = c.req.param();
    const typed = Object.fromEntries(["subject", "text", "forwarded"].map((field) => [field, fields.text(field)]));
    const input = validate(localMailInput, { ...typed, answers });
    const sent = isRefused(input) ? input : await sendLocalMail(c.var.visit.gateway, caller, boxes, name, input);
    if (isRefused(sent)) return mailboxPage(c, boxes, name, refused(sent));
    // Both of these pages refresh themselves, so the person sees the mail take effect.
    return c.redirect(sent.task ? `/tasks/${sent.task}` : "/mail?tray=received", 303);
  });
}

async function mailboxPage(
  c: Call,
  boxes: LocalMailboxes,
  asked: string | undefined,
  draft?: Draft,
): Promise<Response> {
  const { visit } = c.var;
  const box = await readLocalMailbox(visit.gateway, visit.caller, boxes, asked);
  if (isRefused(box)) return refusedPage(c, box);
  const heading = html`<div class="subject"><h1>Mailboxes</h1>
    <p class="muted">Local mode keeps each member's mail here. What you send goes through its SMTP server.</p></div>`;
  if (!box.member) {
    const advice = empty(html`No member has an address yet. <a href="/members">Add one</a>`);
    return page(c, { title: "Mailboxes" }, html`${heading}${advice}`);
  }
  const { name } = box.member;
  const links = box.members.map((one) => ({
    href: `/mailbox/${one.name}`,
    label: one.name,
    current: one.name === name,
  }));
  const letters = box.mail.map((mail, at) => letter(visit, name, mail, at === 0, draft));
  const content = html`${heading}${tabs("Whose mailbox", links)}
    <div class="columns">
      <div class="stack">
        ${letters.length > 0 ? letters : empty(html`No mail yet. <a href="/tasks/new">Hand ${name} a task</a>`)}
      </div>
      <section class="panel"><h2>Write as ${name}</h2>${newMail(new Form(visit, `/mailbox/${name}`, draft))}</section>
    </div>`;
  return page(c, { title: `${name}'s mailbox`, live: `/mailbox/${name}`, draft }, content);
}

function letter(visit: Visit, name: string, mail: ShownMail, newest: boolean, draft: Draft | undefined): Html {
  const form = new Form(visit, `/mailbox/${name}/${mail.id}`, draft);
  const hint = mail.task && "Start with a word from the card, as in “review: Cut, link below”";
  const reply = html`${form.text("text", `Reply as ${name}`, { hint, required: true, rows: 2 })}
    <div class="actions"><button class="primary">Send reply</button></div>`;
  return html`<details id="letter-${mail.id}" class="panel" ${(draft ? form.refused : newest) && "open"}>
    <summary><strong dir="auto">${mail.subject}</strong> <span class="muted">${ago(mail.at, visit.now)}</span></summary>
    <pre class="letter">${mail.text}</pre>
    ${form.around(reply)}
  </details>`;
}

function newMail(form: Form): Html {
  const example = "From: Ann <ann@example.com>\nSubject: Invoice\n\nThe text of the mail";
  return form.around(html`${form.line("subject", "Subject")}
    ${form.text("text", "Your words", { placeholder: "grok, can you take this?", rows: 2 })}
    ${form.text("forwarded", "A mail to forward", { hint: "Optional", placeholder: example, rows: 5 })}
    <div class="actions"><button>Send to Intray</button></div>`);
}
