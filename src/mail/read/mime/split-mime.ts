// Splits a raw mail into its MIME parts, within the limits on their number, depth and size.

import type { AddressObject } from "mailparser";
import { limits, units } from "../../../limits.ts";
import type { Attachment } from "../reading.ts";
import { fileOf, type MimeFile, type Part, textOf } from "./decode-part.ts";
import { type HeaderLine, type MimeNode, Parser, type SplitNode } from "./parser.ts";

export type Mime = {
  headerLines: HeaderLine[];
  from: AddressObject | undefined;
  to: AddressObject[];
  cc: AddressObject[];
  subject: string;
  root: MimeNode | null;
  files: MimeFile[];
  /** The parser gave up part of the way through. */
  broken: boolean;
};

/** What a mail and the messages attached to it have used of the limits. */
export type Budget = { parts: number; attached: number; plain: number; html: number };

export class LimitPassed extends Error {}

const tooManyParts = `A mail may have ${limits.mailParts.toLocaleString("en")} parts.`;

/** Rejects with `LimitPassed` if a limit is passed, and never otherwise. */
export async function splitMime(raw: Uint8Array, budget: Budget, depth: number): Promise<Mime> {
  const parser = new Parser();
  const parts: Part[] = [];
  const files: MimeFile[] = [];
  const sortPart = partSorter();
  let body: Buffer[] | null = null;
  let broken = false;
  const giveUp = (error: unknown): void => {
    const passed = limitIn(error);
    if (passed) throw passed;
    broken = true;
  };

  await parser
    .split(raw, (piece) => {
      if (piece.type === "node") {
        const partDepth = spend(budget, depth, piece);
        sortPart(piece);
        const node = parser.add(piece);
        body = [];
        if (node.decoder) parts.push({ node, depth: partDepth, body });
      } else if (piece.type === "body") body?.push(piece.value);
      else body = null;
    })
    .catch(giveUp);

  const pasted = new Set<string>();
  const keepPasted = (file: Attachment): void => {
    if (++budget.parts > limits.mailParts) throw new LimitPassed(tooManyParts);
    const placing = { contentId: file.name, inline: true, named: true, machineReadable: false, depth };
    if (!pasted.has(file.name)) files.push(withinLimit({ ...file, ...placing }));
    pasted.add(file.name);
  };

  try {
    for (const part of parts) {
      if (part.node.isAttachment) files.push(withinLimit(await fileOf(part, parser)));
      else {
        const form = part.node.contentType === "text/html" ? "html" : "plain";
        const { text, used, whole } = await textOf(part, parser, limits.bodyBytes - budget[form], keepPasted);
        budget[form] += used;
        part.node.textContent = text;
        if (whole) files.push(whole);
      }
    }
  } catch (error) {
    giveUp(error);
  }

  const { root } = parser;
  const addresses = (name: "to" | "cc"): AddressObject[] =>
    ([] as AddressObject[]).concat(root?.headers.get(name) ?? []);
  return {
    headerLines: root?.headerLines ?? [],
    from: root?.headers.get("from"),
    to: addresses("to"),
    cc: addresses("cc"),
    subject: root?.headers.get("subject") ?? "",
    root,
    files,
    broken,
  };
}

function limitIn(error: unknown): LimitPassed | null {
  if (error instanceof LimitPassed) return error;
  if (!(error instanceof Error && "code" in error && error.code === "EMAXLEN")) return null;
  return new LimitPassed(error.message.includes("child nodes") ? tooManyParts : "A mail's headers may be 1 MB.");
}

/** Counts a part against the limits, and returns its depth. */
function spend(budget: Budget, outerDepth: number, node: SplitNode): number {
  let depth = outerDepth;
  for (let parent = node.parentNode; parent; parent = parent.parentNode) depth++;
  if (depth > limits.mailDepth) throw new LimitPassed(`A mail's parts may be nested ${limits.mailDepth} deep.`);
  if (node.parentNode && ++budget.parts > limits.mailParts) throw new LimitPassed(tooManyParts);
  return depth;
}

function withinLimit(file: MimeFile): MimeFile {
  if (file.bytes.length > limits.fileBytes) throw new LimitPassed(`A file may be ${limits.fileBytes / units.MB} MB.`);
  return file;
}

/** Corrects mailparser's idea of which text parts are the body. */
function partSorter(): (node: SplitNode) => void {
  let seenBody = false;
  return (node) => {
    // RFC 2046 §5.1.5: in a digest, a part with no type is a message.
    const inDigest = node.parentNode && node.parentNode.contentType === "multipart/digest";
    if (inDigest && !node.headers.hasHeader("content-type")) node.contentType = "message/rfc822";
    if (node.disposition === "attachment") return;
    const isAlternative = node.parentNode && node.parentNode.contentType === "multipart/alternative";
    if (node.contentType === "text/markdown" && !node.filename && !seenBody) node.contentType = "text/plain";
    if (node.contentType !== "text/plain" && node.contentType !== "text/html") return;
    // Apple Mail and mutt attach text files as `inline`.
    if (node.filename && seenBody && !isAlternative) node.disposition = "attachment";
    seenBody = true;
  };
}
