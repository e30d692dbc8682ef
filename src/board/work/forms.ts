import { html } from "hono/html";
import type { Caller } from "../../gateway/caller.ts";
import { listMembers } from "../../gateway/members/manage.ts";
import { addTask } from "../../gateway/work/add.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { newTaskInput, validate } from "../../tasks/wire/inputs.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { choices, Form } from "../ui/controls.ts";
import { type Draft, type Fields, upload } from "../ui/form.ts";
import { page } from "../ui/layout.ts";
import type { Call } from "../visit.ts";

export async function newTaskPage(c: Call, draft?: Draft): Promise<Response> {
  const { visit } = c.var;
  const { members } = await listMembers(visit.gateway, visit.caller);
  const others = choices(members.map(({ name }) => name).filter((name) => name !== visit.me.name));
  const form = new Form(visit, "/tasks", draft);
  const parent = c.req.query("parent");
  const fields = html`
    ${form.line("title", "Title", { required: true })}
    ${form.select("assignTo", "Hand to", [{ value: "", label: "Nobody yet: any member may take it" }, ...others])}
    ${form.text("note", "Note", { rows: 7, hint: "Lines that start “Goal:”, “Authority:” or “Return by:” become the brief" })}
    ${form.files()}
    <details ${(parent || form.refused) && "open"}><summary>Outside material, topic, parent and watchers</summary>
      <div class="stack">
        ${form.text("material", "Outside material", { hint: "A pasted mail or page. Agents get it marked as untrusted" })}
        ${form.line("topic", "Topic", { hint: "Its cards carry the notebook's newest entries on this topic" })}
        ${form.line("parent", "Part of", { value: parent, placeholder: "T-42" })}
        ${others.length > 0 && form.checks("watchers", "Also tell when it is done", others, [])}
      </div>
    </details>
    <div class="actions"><button class="primary">Add task</button></div>`;
  const content = html`<div class="narrow"><h1>New task</h1>${form.around(fields, "panel stack")}</div>`;
  return page(c, { title: "New task", draft }, content);
}

export async function addFromForm(c: Call, fields: Fields, caller: Caller): Promise<TaskView | Refused> {
  const { gateway, me } = c.var.visit;
  const files = await upload(c, fields, caller);
  if (isRefused(files)) return files;
  const given = (name: string): string | undefined => fields.text(name).trim() || undefined;
  const material = given("material");
  const input = validate(newTaskInput, {
    ...Object.fromEntries(["note", "assignTo", "topic", "parent"].map((name) => [name, given(name)])),
    title: fields.text("title"),
    watchers: fields.all("watchers"),
    material: material && [{ source: `pasted by ${me.name}`, text: material }],
    files,
  });
  return isRefused(input) ? input : addTask(gateway, caller, input);
}
