// Reads a run of `Label: value` lines, such as a quoted mail's headers, and joins the values that wrapped.

import { fold, phrases } from "../languages/vocabulary.ts";
import type { Line } from "./lines.ts";
import { hasAddress } from "./shapes.ts";

export const ROLES = ["from", "to", "date", "subject"] as const;
export type FieldKind = (typeof ROLES)[number];

/** A `Label: value` line. `end` is the index after it and any lines that it wraps on to. */
export type Field = { role: FieldKind | undefined; label: string; value: string; end: number };

export const sentLabels = phrases("sent");

/** Every language's labels, with what they mean. */
export const fieldKinds = new Map<string, FieldKind>([
  ...ROLES.flatMap((role) => [...phrases(role)].map((label) => [label, role] as const)),
  ...[...sentLabels].map((label) => [label, "date"] as const),
]);

const fieldShape = /^[*_]{0,2}([\p{L}][\p{L}\p{M} .()-]{0,24}?)[*_]{0,2} ?[:：](?!\/\/)[*_]{0,2} ?/u;
const MOST_FIELDS = 16;
/** A long list of recipients may wrap over this many lines. */
const MOST_WRAPPED_LINES = 12;

export function fieldAt(lines: Line[], index: number): Field | null {
  const line = lines[index];
  const match = line && !line.code && fieldShape.exec(line.bare);
  if (!match) return null;
  // Chinese clients space out a short label to line it up: "主 题".
  const label = fold(match[1] ?? "").trim();
  const role = fieldKinds.get(label) ?? (label.length === 3 ? fieldKinds.get(label.replace(" ", "")) : undefined);
  return { role, label, value: line.bare.slice(match[0].length), end: index + 1 };
}

/** The run of fields that opens with `first`. */
export function readFields(lines: Line[], start: number, first: Field): Field[] {
  const depth = lines[start]?.depth;
  const fields = [first];
  const isNew = (field: Field | null): boolean =>
    field?.role !== undefined && (field.role === "to" || !fields.some(({ role }) => role === field.role));

  for (let field = first; fields.length < MOST_FIELDS; ) {
    let index = field.end;
    const wrapped: string[] = [];
    while (
      wrapped.length < MOST_WRAPPED_LINES &&
      lines[index]?.bare &&
      lines[index]?.depth === depth &&
      !fieldAt(lines, index)
    ) {
      wrapped.push(lines[index++]?.bare ?? "");
    }
    // Text made from HTML may have an empty line after each field.
    const spaced = wrapped.length === 0 && !lines[index]?.bare;
    if (spaced) index++;
    const next = lines[index]?.depth === depth ? fieldAt(lines, index) : null;
    const goesOn = isNew(next)
      ? !spaced || !isWhole(fields) || isSpacedOut(fields)
      : !spaced && wrapped.length === 0 && !next?.role;
    const isWrapped =
      (next && goesOn && (wrapped.length <= 2 || wrapped.every(hasAddress))) || wrapsAtEnd(field, wrapped);
    if (wrapped.length > 0 && !isWrapped) break;
    field.value = [field.value, ...wrapped].join(" ").trim();
    field.end += wrapped.length;
    if (!next || !goesOn) break;
    fields.push(next);
    field = next;
  }
  return fields;
}

function isWhole(fields: Field[]): boolean {
  return new Set(fields.map(({ role }) => role).filter(Boolean)).size === 4;
}

function isSpacedOut([first, second]: Field[]): boolean {
  return first !== undefined && second !== undefined && second.end - first.end === 2;
}

/**
 * Whether the lines below the last field continue it. Only more addresses do, or one line after a full or empty value.
 */
function wrapsAtEnd(field: Field, wrapped: string[]): boolean {
  if (field.role === "to") return wrapped.some(hasAddress) && /[,;<]$|^[^@]*$/.test(field.value) && wrapped.length < 6;
  return wrapped.length === 1 && (field.value === "" || (field.value.length > 58 && field.value.length < 72));
}
