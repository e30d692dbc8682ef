// A form that cannot be applied because its session is over. What was typed is shown, so that it is not lost.

import { html } from "hono/html";
import type { Fields } from "../ui/form.ts";
import { barePage } from "../ui/layout.ts";
import { copyable, type Html } from "../ui/pieces.ts";
import type { Call } from "../visit.ts";
import { briefLabels } from "../work/brief.ts";

/** The fields in which a person writes more than a word. */
const labels = {
  title: "Title",
  subject: "Subject",
  note: "Note",
  text: "Text",
  material: "Outside material",
  forwarded: "The mail to forward",
  ...briefLabels,
};

export function typedIn(fields: Fields): Html[] {
  return Object.entries(labels).flatMap(([name, label]) =>
    fields.text(name).trim() ? [copyable(label, fields.text(name))] : [],
  );
}

export function unsentPage(c: Call, why: string, typed: Html[]): Promise<Response> {
  const content = html`<p>${why}${typed.length > 0 && " Copy what you wrote before you go on."}</p>
    ${typed}
    <p><a href="/">Go on to the board</a></p>`;
  return barePage(c, "Nothing was changed", content, 403);
}
