// The first page: what waits on the reader, then all tasks, and on a new list the steps of a first handoff.

import { html } from "hono/html";
import { type Group, type Overview, showOverview } from "../../gateway/work/list.ts";
import { getsMail, isOwner, isPerson, type Member } from "../../tasks/member.ts";
import { isRefused } from "../../tasks/refusal.ts";
import { statuses, type Task } from "../../tasks/task.ts";
import { taskId } from "../../tasks/task-id.ts";
import { type OverviewInput, overviewInput, validate } from "../../tasks/wire/inputs.ts";
import { choices, Form, hidden, options } from "../ui/controls.ts";
import { queryOf } from "../ui/form.ts";
import { page, refusedPage } from "../ui/layout.ts";
import { counted, empty, type Html } from "../ui/pieces.ts";
import type { Call, Visit } from "../visit.ts";
import { standings, taskRow, waitingRow } from "./row.ts";

export async function overviewPage(c: Call): Promise<Response> {
  const { visit } = c.var;
  const query = validate(overviewInput, queryOf(c));
  if (isRefused(query)) return refusedPage(c, query);
  const overview = await showOverview(visit.gateway, visit.caller, query);
  if (isRefused(overview)) return refusedPage(c, overview);
  const { waiting, moreWaiting, first, members } = overview;
  const filtered = Object.values(query).some(Boolean);
  const groups = overview.groups.filter(({ tasks }) => tasks.length > 0);
  const nothing = filtered
    ? html`No task matches. <a href="/">Show all tasks</a>`
    : "No tasks yet. Add one here, or forward a mail to the gateway with an agent's name on top.";
  const content = html`
    <div class="heading" id="heading"><h1>Tasks</h1><a class="button primary" href="/tasks/new">New task</a></div>
    ${troubles(visit, overview)}
    ${!filtered && first && firstSteps(visit, members, first.task)}
    ${!filtered && !(first && waiting.length === 0) && waitingList(visit, overview)}
    <section id="all" aria-labelledby="all-title">
      <div class="heading"><h2 id="all-title">${filtered ? "Matching tasks" : "All tasks"}</h2>
        ${(filtered || !first) && filters(query, overview)}</div>
      ${groups.length > 0 ? groups.map((group) => taskGroup(visit, query, group)) : empty(nothing)}
    </section>`;
  const count = waiting.length > 0 ? `(${waiting.length}${moreWaiting ? "+" : ""}) ` : "";
  // A search may read every task, which is too slow to repeat at each change, so its results do not refresh.
  return page(c, { title: `${count}Tasks`, live: query.q ? undefined : address(query) }, content);
}

function address(query: OverviewInput): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, `${value}`]] : [],
  );
  return given.length > 0 ? `/?${new URLSearchParams(given)}` : "/";
}

function troubles({ health, me }: Visit, { stuckMail: { members, strangers } }: Overview): Html {
  const lines = [
    health.imap === "failing" && "The mailbox cannot be read, so replies are not arriving.",
    health.smtp === "failing" && "Mail cannot be sent, so cards are waiting.",
    health.login,
    members > 0 && `${counted(members, "mail")} ${members === 1 ? "needs" : "need"} your decision.`,
    strangers > 0 && `${counted(strangers, "mail")} from strangers ${strangers === 1 ? "is" : "are"} held.`,
  ].filter(Boolean);
  const link =
    isOwner(me) &&
    html`<a href="${members === 0 && strangers > 0 ? "/mail?tray=strangers" : "/mail"}">Look at the mail</a>`;
  return html`${lines.length > 0 && html`<p id="troubles" class="banner">${lines.join(" ")} ${link}</p>`}`;
}

function waitingList({ now, me }: Visit, { waiting, moreWaiting }: Overview): Html {
  const more =
    moreWaiting && html`<li><a class="more" href="${address({ holder: me.name })}">All that you hold</a></li>`;
  return html`<section id="waiting" aria-labelledby="waiting-title">
    <h2 id="waiting-title">Waiting on you</h2>
    ${
      waiting.length > 0
        ? html`<ul class="rows waiting">${waiting.map((one) => waitingRow(one, now))}${more}</ul>`
        : empty("Nothing. Approvals, blocked tasks and reviews appear here as they come.")
    }
  </section>`;
}

function filters({ q, status, holder }: OverviewInput, { members }: Overview): Html {
  const byStatus = [{ value: "", label: "Any status" }, ...statuses.map((value) => ({ value, ...standings[value] }))];
  const byHolder = [{ value: "", label: "Any holder" }, ...choices(members.map(({ name }) => name))];
  return html`<form id="filters" class="filters" role="search" action="/">
    <input type="search" name="q" value="${q}" aria-label="Search" placeholder="Words, or T-42">
    <select name="status" aria-label="Status">${options(byStatus, status)}</select>
    <select name="holder" aria-label="Holder">${options(byHolder, holder)}</select>
    <button>Find</button>
  </form>`;
}

function taskGroup({ now }: Visit, query: OverviewInput, { status, total, tasks, before }: Group): Html {
  const more = before && html`<li><a class="more" href="${address({ ...query, status, before })}">Older tasks</a></li>`;
  return html`<div id="group-${status ?? "found"}" class="group">
    ${
      status &&
      html`<h3><span class="dot ${standings[status].tone}"></span>${standings[status].label}
        <small>${total?.toLocaleString("en")}</small></h3>`
    }
    <ul class="rows">${tasks.map((task) => taskRow(task, now, { grouped: status !== undefined }))}${more}</ul>
  </div>`;
}

type Step = { title: string; done: boolean; how: Html };

/** Leads an owner through a first handoff, by ordinary forms and links. `task` is the list's only task, if any. */
function firstSteps(visit: Visit, members: Member[], task: Task | undefined): Html {
  const steps = visit.mailboxes ? rehearsal(visit, members, task) : setUp(visit, members, task);
  const next = steps.find(({ done }) => !done);
  if (!next || !isOwner(visit.me) || task?.status === "done") return html``;
  const items = steps.map(
    (step) => html`<li class="${step.done ? "done" : ""}" aria-current="${step === next ? "step" : "false"}">
      <strong>${step.title}</strong>${step === next && step.how}
    </li>`,
  );
  return html`<section id="first-steps" class="panel" aria-labelledby="first-title">
    <h2 id="first-title">Your first handoff</h2>
    <ol class="steps">${items}</ol>
  </section>`;
}

function rehearsal(visit: Visit, members: Member[], task: Task | undefined): Step[] {
  const agent = [task?.doer, ...members].find((member) => member && !isPerson(member) && getsMail(member));
  const name = agent?.name ?? "grok";
  const button = (action: string, values: Record<string, string>, label: string): Html =>
    new Form(visit, action).around(html`${hidden(values)}<button class="primary">${label}</button>`, "actions");
  const film = { title: "Cut a 30-second film", note: "Footage is on the drive", assignTo: name };
  return [
    {
      title: "Add an agent that only reads mail",
      done: Boolean(agent),
      how: html`<p>In local mode no mail leaves this machine, and you play the agent yourself.</p>
        ${button("/members", { name, role: "agent", emails: `${name}@localhost`, practice: "yes" }, `Add ${name}`)}`,
    },
    {
      title: "Hand it a task",
      done: Boolean(task),
      how: html`<p>Intray mails ${name} a card for “${film.title}”.</p>${button("/tasks", film, `Hand it to ${name}`)}`,
    },
    {
      title: "Answer the card, as the agent",
      done: task?.status === "need_review" || task?.status === "blocked",
      how: html`<p>An ordinary reply moves the task.</p>
        <a class="button primary" href="/mailbox/${name}">Open ${name}'s mailbox</a>`,
    },
    {
      title: "Accept the work, or hand it back",
      done: false,
      how: html`<p>The task has come back, signed by the agent.</p>
        <a class="button primary" href="/tasks/${taskId(task?.id ?? 0)}">Open the task</a>`,
    },
  ];
}

function setUp({ me }: Visit, members: Member[], task: Task | undefined): Step[] {
  const step = (title: string, done: boolean, why: string, href: string, label: string): Step => ({
    title,
    done,
    how: html`<p>${why}</p><a class="button primary" href="${href}">${label}</a>`,
  });
  const hasAgent = members.some((member) => !isPerson(member));
  return [
    step(
      "Give your address",
      getsMail(me),
      "You are told there when something needs a person.",
      `/members/${me.name}`,
      "Add it",
    ),
    step("Add an agent", hasAgent, "An address is all that it needs.", "/members", "Open the members"),
    step(
      "Hand it a task",
      Boolean(task),
      "Intray sends it a card, and reads its reply.",
      "/tasks/new",
      "Write the task",
    ),
  ];
}
