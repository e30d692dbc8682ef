// Writes a mail's JSON-LD part, which gives its facts to a program.

import type { Status } from "../../tasks/task.ts";
import type { Block } from "./blocks.ts";
import type { Sheet } from "./sheet.ts";

const actionStatus = {
  open: "PotentialActionStatus",
  in_progress: "ActiveActionStatus",
  need_review: "ActiveActionStatus",
  blocked: "ActiveActionStatus",
  done: "CompletedActionStatus",
} satisfies Record<Status, string>;

// JSON-LD 1.1 §4.2.2: `@json` keeps a value as plain JSON, so the task has the same shape as over HTTP.
const asJson = (term: string): [string, object] => [term, { "@id": `urn:intray:${term}`, "@type": "@json" }];
const context = [
  "https://schema.org",
  { "@version": 1.1, ...Object.fromEntries(["kind", "task", "change", "code", "replies"].map(asJson)) },
];

/** The mail's facts for a program, after the Structured Email draft. */
export function jsonLd({ mail: { occasion }, task, change }: Sheet, subject: string, blocks: Block[]): string {
  const replies = blocks.flatMap((block) => (block.type === "reply" ? (block.line ?? []) : []));
  const about = task
    ? {
        "@type": "Action",
        identifier: task.id,
        name: task.title,
        actionStatus: actionStatus[task.status],
        agent: { "@type": "Person", name: task.assignedTo },
        task,
        change: change && { ...change, event: undefined },
        replies,
      }
    : { "@type": "Message", name: subject };
  const code = occasion.kind === "refusal" ? occasion.refusal.code : undefined;
  return JSON.stringify({ "@context": context, ...about, kind: occasion.kind, code });
}
