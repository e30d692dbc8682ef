// Only the fields that the person changed are sent on, so another's edit in the meantime is not undone.

import { html } from "hono/html";
import type { Caller } from "../../gateway/caller.ts";
import { editTask } from "../../gateway/work/edit-task.ts";
import { showTask } from "../../gateway/work/show.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { editInput, validate } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { Form, hidden } from "../ui/controls.ts";
import { type Draft, digestOf, type Fields } from "../ui/form.ts";
import { page, refusedPage } from "../ui/layout.ts";
import { type Html, taskLink } from "../ui/pieces.ts";
import type { Call } from "../visit.ts";
import { briefLabels } from "./brief.ts";

const texts = ["goal", "doneWhen", "scope", "question", "authority", "returnBy", "next"] as const;
const lists = ["constraints", "pointers", "state", "openDecisions", "tried"] as const;

export async function editPage(c: Call, id: string, draft?: Draft): Promise<Response> {
  const { visit } = c.var;
  const task = await showTask(visit.gateway, visit.caller, id);
  if (isRefused(task)) return refusedPage(c, task);
  const form = new Form(visit, `/tasks/${task.id}/edit`, draft);
  const was = (name: string, value: string): Html[] =>
    hidden({ [`was.${name}`]: form.value(`was.${name}`, digestOf(value)) });
  const text = (name: string, label: string, value = "", field = {}): Html =>
    html`${was(name, value)}${form.text(name, label, { value, rows: 2, ...field })}`;
  const fields = html`
    ${was("title", task.title)}${form.line("title", "Title", { value: task.title, required: true })}
    ${text("note", "Note", task.note, { rows: 5 })}
    <div class="pairs">
      ${texts.map((name) => text(name, briefLabels[name], task.brief?.[name]))}
      ${lists.map((name) => text(name, briefLabels[name], task.brief?.[name]?.join("\n"), { hint: "One a line" }))}
    </div>
    <div class="actions">
      <button class="primary">Save</button>
      <a class="button" href="/tasks/${task.id}">Leave it as it is</a>
      <span class="muted">The holder is sent the change.</span>
    </div>`;
  const content = html`<div class="narrow"><h1>Edit ${taskLink(task.id)}</h1>${form.around(fields, "panel stack")}</div>`;
  return page(c, { title: `Edit ${task.id}`, draft }, content);
}

export async function editFromForm(c: Call, id: string, fields: Fields, caller: Caller): Promise<TaskView | Refused> {
  const changed = (names: readonly string[], read: (text: string) => unknown = String): object => {
    const touched = names.filter((name) => digestOf(fields.text(name)) !== fields.text(`was.${name}`));
    return Object.fromEntries(touched.map((name) => [name, read(fields.text(name))]));
  };
  const brief = { ...changed(texts), ...changed(lists, (text) => text.split("\n").filter((line) => line.trim())) };
  const input = validate(editInput, { ...changed(["title", "note"]), brief });
  return isRefused(input) ? input : editTask(c.var.visit.gateway, caller, id, input);
}
