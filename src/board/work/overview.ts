// The first page: what waits on me, and then all tasks.

import { html } from "hono/html";
import { type Group, type Overview, showOverview } from "../../gateway/work/show-overview.ts";
import { isRefused } from "../../tasks/refusal.ts";
import { statuses } from "../../tasks/status.ts";
import { type OverviewInput, overviewInput } from "../../tasks/wire/board-inputs.ts";
import { validate } from "../../tasks/wire/inputs.ts";
import { choices, options } from "../ui/controls.ts";
import { queryOf } from "../ui/form.ts";
import { page, refusedPage } from "../ui/layout.ts";
import { counted, empty, type Html } from "../ui/pieces.ts";
import type { Call, Visit } from "../visit.ts";
import { firstSteps } from "./first-steps.ts";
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
  // A search may read every task, which is too much to repeat at each change.
  return page(c, { title: `${count}Tasks`, live: query.q ? undefined : address(query) }, content);
}

function address(query: OverviewInput): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, `${value}`]] : [],
  );
  return given.length > 0 ? `/?${new URLSearchParams(given)}` : "/";
}

function troubles({ health, me }: Visit, { stuckMail }: Overview): Html {
  const lines = [
    health.imap === "failing" && "The mailbox cannot be read, so replies are not arriving.",
    health.smtp === "failing" && "Mail cannot be sent, so cards are waiting.",
    health.login,
    stuckMail > 0 && `${counted(stuckMail, "mail")} ${stuckMail === 1 ? "needs" : "need"} your decision.`,
  ].filter(Boolean);
  const link = me.role === "owner" && html`<a href="/mail">Look at the mail</a>`;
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
