// What all commands share: common options, and printing a result as text or JSON.

import type { Command } from "commander";
import type { Caller } from "../gateway/caller.ts";
import { isRefused, type Refused } from "../tasks/refusal.ts";
import { printable, printableJson } from "../tasks/text.ts";

export type Printing = { json?: boolean };

/** On the command line a refusal is an error: one line, with its code. */
export function accepted<Result>(outcome: Result | Refused): Result {
  if (!isRefused(outcome)) return outcome;
  const { code, detail } = outcome.refused;
  throw new Error(`${detail}${code === "note_required" ? " Give it with --note." : ""} (${code})`);
}

export function print<Result>(outcome: Result | Refused, { json }: Printing, asText: (result: Result) => string): void {
  const result = accepted(outcome);
  console.log(json ? printableJson(JSON.stringify(result)) : printable(asText(result)));
}

/** Columns that line up. The last is not padded. */
export function table(rows: (string | undefined)[][], whenEmpty: string): string {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0))) ?? [];
  const lines = rows.map((row) => row.map((cell = "", at) => cell.padEnd(widths[at] ?? 0)));
  return lines.map((cells) => cells.join("  ").trimEnd()).join("\n") || whenEmpty;
}

export function indented(text: string): string {
  return text.replace(/^/gm, "    ");
}

/** The caller for whoever runs a command: not a member, but anyone who can open the database. */
export const operator: Caller = { member: null, via: "cli" };

export function dataCommand(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print JSON");
}

export function repeated(value: string, earlier: string[] | false | undefined): string[] {
  return [...(earlier || []), value];
}
