// Finds the boundary at which an earlier mail begins inside a body.

import { attributionAt } from "./attribution.ts";
import { headerBlockAt } from "./header-block.ts";
import { headerRowsAt, headerTableAt } from "./header-table.ts";
import { isRule, type Line, nextFilled } from "./lines.ts";
import { isDashed, markerOf, trimMarks } from "./marker.ts";
import { addressIn } from "./shapes.ts";

/** The lines with which a client introduces an earlier mail. */
export type Boundary = {
  kind: "forwarded" | "original" | "header" | "attribution";
  /** The index of the earlier mail's first line. */
  end: number;
  from: string;
  date: string;
  subject: string | null;
};

export function boundaryAt(lines: Line[], index: number, title: string): Boundary | null {
  const line = lines[index];
  if (!line?.bare || line.code) return null;

  const marker = markerOf(line);
  if (marker || isDashed(line) || isRule(line)) {
    const below = nextFilled(lines, index + 1);
    // A Markdown rule or "=== Draft ===" may stand above a mail that an agent wrote. A client's lines are longer.
    const announced = marker !== null || /^_{20}/.test(line.bare) || (isDashed(line) && /^-{5,}[^-]/.test(line.bare));
    const block = headerBlockAt(lines, below, { announced, title }) ?? (marker && headerRowsAt(lines, below));
    if (block && (marker || isRule(line) || block.date)) return { kind: marker ?? "header", ...block };
    const attribution = marker && attributionAt(lines, below);
    if (marker && attribution) return { kind: marker, subject: null, ...attribution };
    // A sender may head a passage with "Original message:" or "--- Original ---" too, so those need a quote below.
    const isClients = isDashed(line) ? trimMarks(line.bare).toLowerCase() !== "original" : /^begin /i.test(line.bare);
    const confirmed = isClients || (lines[below]?.depth ?? 0) > line.depth;
    if (marker && confirmed)
      return { kind: marker, end: index + 1, from: addressIn(line.bare), date: "", subject: null };
  }

  const block = headerBlockAt(lines, index, { announced: false, title }) ?? headerTableAt(lines, index, title);
  if (block) return { kind: "header", ...block };
  const attribution = isRule(line) ? null : attributionAt(lines, index);
  return attribution && { kind: "attribution", subject: null, ...attribution };
}
