// Splits a text into the sections of a brief, by deciding which lines are labels and which only look like one.

import { fieldOfLabel, type LabelledField } from "./brief-labels.ts";
import { headingLevel, type Label, labelOf, markedAlike } from "./label.ts";
import { isUnder, isWrapped, type Line } from "./lines.ts";
import { type Section, sectionOf } from "./section.ts";

export interface BriefSection extends Section {
  field: LabelledField["field"];
}

interface Opening {
  at: number;
  label: Label;
  meaning: LabelledField;
  /** A list has begun under the label. */
  listed: boolean;
}

export function briefSections(lines: Line[]): BriefSection[] {
  const found = openings(lines);
  return found.map(({ at, label, meaning }, index) => {
    const next = found[index + 1];
    const reach = { ...meaning, enclosed: next !== undefined };
    return { field: meaning.field, ...sectionOf(label, lines.slice(at + 1, next?.at), reach) };
  });
}

function openings(lines: Line[]): Opening[] {
  const found: Opening[] = [];
  let open: Opening | undefined;
  for (const [at, line] of lines.entries()) {
    const label = labelOf(line);
    const meaning = label && fieldOfLabel(label);
    if (label && meaning && isLabel(label, lines[at - 1], open) && !(open && isItem(label, meaning, open))) {
      open = { at, label, meaning, listed: false };
      found.push(open);
    } else if (open && line.mark) open.listed = true;
    else if (open && headingLevel(line) > 0 && headingLevel(line) <= (open.label.level || 6)) open = undefined;
  }
  return found;
}

function isLabel(label: Label, previous: Line | undefined, open: Opening | undefined): boolean {
  if (label.level > 0 || label.bold) return true;
  // "…so I have just one⏎question: why?" is a sentence, unless the sender writes labels in lower case.
  if (isWrapped(label.line, previous) && (open?.label.capitalised ?? true)) return false;
  if (label.separator === ":" || label.separator === "=" || /\d/.test(label.line.mark)) return true;
  if (label.line.mark && !label.separator) return false;
  // "Links" alone, or "Next - lunch", is a label only among labels that are written the same way.
  return !open || open.meaning.short === true || (open.label.level === 0 && open.label.separator === label.separator);
}

/** "- Next: the index" under "State:" is one of its items, and not the brief's next step. */
function isItem(label: Label, meaning: LabelledField, open: Opening): boolean {
  if (label.level > 0 || open.meaning.short) return false;
  if (meaning.field === "doneWhen" && open.meaning.field === "goal") return false;
  const { line } = label;
  const above = open.label.line;
  if (!line.mark) return isUnder(line, above) && (open.listed || !open.label.value || above.mark !== "");
  if (isUnder(line, above)) return true;
  return !markedAlike(line, above) && (open.listed || !open.label.value);
}
