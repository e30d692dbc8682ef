// Finds the command that a run report in a mail gives.

import { readReportHeaders } from "../../../tasks/labelled/read-report.ts";
import type { ReportHeader } from "../../../tasks/labelled/report-header.ts";
import type { Command } from "../reading.ts";
import { takeTaskId } from "./arguments.ts";
import { atEnd } from "./courtesies.ts";
import type { Line } from "./lines.ts";
import { readPhrase } from "./read-phrase.ts";
import { HEAD_LENGTH, NAME, Scanner, token } from "./scanner.ts";

/** Room for a wrapped title, four fields with blank lines between them, and a few lines of the sender's own. */
const HEADER_LINES = 24;

const title = token("hand-?off[*_]{0,2}\\s?[:：]");
const name = token(`@?(?!(?:me|self|none|nobody|anyone|human)\\b)(${NAME})`);

/** Reads the run report whose title is at `index`. Null if there is none, and `command` is null if it gives none. */
export function readRunReport(lines: Line[], index: number): { command: Command | null } | null {
  const heading = new Scanner(lines[index]?.text ?? "").skipListMark();
  if (!heading.take(title)) return null;
  const below = lines.slice(index + 1, index + 1 + HEADER_LINES);
  const next = below.findIndex(({ text }) => new Scanner(text).skipListMark().take(title));
  const own = below.slice(0, next < 0 ? undefined : next).map(({ kind, text }) => (kind === "prose" ? text : ""));
  const [header] = readReportHeaders([heading.text, ...own.map((text) => text.slice(0, HEAD_LENGTH))].join("\n"));
  if (!header) return null;
  const command = commandOf(header);
  return { command: command && { ...takeTaskId(heading), ...command } };
}

function commandOf({ says, statusText, fields }: ReportHeader): Command | null {
  // A mail command can also name a member or a task ("review by muse"), and some, such as "cancel", are no report's.
  const [phrased = null] = readPhrase(statusText, 0, "")?.commands ?? [];
  if (!says || phrased?.name === says.command) return phrased;
  if (!says.command) return null;
  const to = new Scanner(fields.to ?? "");
  const member = says.status === "paused" ? to.take(name)?.[1] : undefined;
  return member && atEnd(to) ? { name: says.command, member: member.toLowerCase() } : { name: says.command };
}
