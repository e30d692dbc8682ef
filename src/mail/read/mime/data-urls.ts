// Makes a file of each picture that a body holds as a `data:` URL (RFC 2397).

import { createHash } from "node:crypto";
import type { Attachment } from "../reading.ts";
import { fileName } from "./file-name.ts";

const HEAD = "data:([\\w.+-]{1,50}/[\\w.+-]{1,100})((?:;[\\w=. -]{1,100}){0,4}),";
/**
 * What opens the URL, its type and its parameters. Plain text has one in Markdown, or in a client's square brackets.
 */
const openings = {
  html: new RegExp(`\\s(?:src|href) ?= ?(["']?)${HEAD}`, "gi"),
  plain: new RegExp(`(\\[|(?<=\\])\\()${HEAD}`, "gi"),
};
const closings: Record<string, RegExp> = { '"': /"/g, "'": /'/g, "": /[\s>]/g, "[": /]/g, "(": /[) ]/g };
const escaped = /%([\da-f]{2})|&#x([\da-f]{1,2});|&#(\d{1,3});/gi;

/** How far back the start of a tag is looked for. */
const TAG_LENGTH = 1000;

/** The body with `cid:` and its name in place of each, as if it were attached. `keep` gets each, repeats included. */
export function withoutDataUrls(body: Buffer, form: "html" | "plain", keep: (file: Attachment) => void): Buffer {
  if (!body.includes("data:")) return body;
  const text = body.toString("latin1");
  const kept: Buffer[] = [];
  let done = 0;
  for (const { 0: head, 1: opener = "", 2: type = "", 3: parameters = "", index } of text.matchAll(openings[form])) {
    if (index < done || (form === "html" && !isInTag(text, index))) continue;
    const closing = closings[opener] as RegExp;
    closing.lastIndex = index + head.length;
    const end = closing.exec(text)?.index;
    if (end === undefined) break;
    const file = fileOf(type.toLowerCase(), parameters, text.slice(index + head.length, end));
    keep(file);
    kept.push(body.subarray(done, index + head.search(/data:/i)), Buffer.from(`cid:${file.name}`));
    done = end;
  }
  return done === 0 ? body : Buffer.concat([...kept, body.subarray(done)]);
}

/** Outside a tag, the URL is part of some source code that the sender shows. */
function isInTag(html: string, index: number): boolean {
  const before = html.slice(Math.max(0, index - TAG_LENGTH), index);
  return before.lastIndexOf("<") > before.lastIndexOf(">");
}

/** The name comes from the bytes, so a picture has the same one in the plain part, in the HTML and in a later quote. */
function fileOf(type: string, parameters: string, data: string): Attachment {
  const unescaped = data.replace(escaped, (_, percent, hex, decimal) =>
    String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(percent ?? hex, 16)),
  );
  const bytes = Buffer.from(unescaped, /;base64$/i.test(parameters) ? "base64" : "latin1");
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 12);
  const name = fileName("", type).replace("attachment", `pasted-${hash}`);
  return { name, type, bytes };
}
