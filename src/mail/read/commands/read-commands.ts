// Reads a mail's commands, and gives each its note.

import type { Command } from "../reading.ts";
import { withoutSignOff } from "./courtesies.ts";
import { type Found, findCommands } from "./find-commands.ts";
import { type Line, readLines } from "./lines.ts";
import { findOpenings, type Opening } from "./opening.ts";

/** Every command in a mail's new text, in order, each with the sender's words that belong to it. */
export function readCommands(text: string): Command[] {
  const lines = readLines(text);
  const openings = findOpenings(lines);
  const found = findCommands(lines, openings);
  return found.flatMap((current, position) => {
    const before = position === 0 ? wordsBefore(current, lines, openings) : [];
    const below = lines.slice(current.last + 1, found[position + 1]?.first).map((line) => line.text);
    const after = position === found.length - 1 ? withoutSignOff(below) : below;
    const own = current.note ? [current.note] : [];
    const note = joinParagraphs(before, [...own, ...after], own.length > 0);
    return current.commands.map((command) => (note ? { note, ...command } : command));
  });
}

/** What stands above the first command, less the greeting. */
function wordsBefore(first: Found, lines: Line[], openings: Opening[]): string[] {
  if (first.opening) return first.opening.kept;
  const opening = openings.at(-1);
  if (!opening || opening.index >= first.first) return opening?.kept ?? [];
  // A courtesy that shares its line with other words may be part of their sentence: "Sorry for the delay."
  const kept = openings.find(({ index }) => index === opening.index)?.kept ?? [];
  return [...kept, ...lines.slice(opening.index, first.first).map((line) => line.text)];
}

function joinParagraphs(before: string[], after: string[], adjoining: boolean): string {
  const paragraphs = [before, after].map((lines) => lines.join("\n").trim());
  return paragraphs.filter(Boolean).join(adjoining && before.at(-1) ? "\n" : "\n\n");
}
