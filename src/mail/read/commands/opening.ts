// Finds where a message begins, past its greeting and other courtesies.

import { atEnd, isBareGreeting, takeCourtesy, takeName } from "./courtesies.ts";
import type { Line } from "./lines.ts";
import { Scanner } from "./scanner.ts";

/** Nobody is polite for longer than this, and the bound keeps the search short. */
const MOST_COURTESIES = 8;

/** A place in the text, and the courtesies before it that a note should keep ("Thanks for the clear brief."). */
export type Opening = { index: number; at: number; kept: string[] };

/**
 * Each place where the message itself may begin: the start of the text, then the end of each greeting, "Sure!" or
 * "Thanks!" in turn. The last one is past them all.
 */
export function findOpenings(lines: Line[]): Opening[] {
  const openings: Opening[] = [];
  let kept: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind === "quoted") kept.push(line.text);
    if (line.kind === "blank" || line.kind === "quoted") continue;
    if (line.kind === "literal") return [...openings, { index, at: 0, kept }];

    const scanner = new Scanner(line.text).skipListMark();
    openings.push({ index, at: scanner.at, kept });
    if (openings.length === 1 && isBareGreeting(line.text)) continue;
    let mayBeNamed = false;
    do {
      if (openings.length > MOST_COURTESIES) return openings;
      const start = scanner.at;
      scanner.skipDecoration();
      const courtesy = takeCourtesy(scanner);
      if (!courtesy && !(mayBeNamed && takeName(scanner))) return openings;
      const said = scanner.text.slice(start, scanner.at).trim();
      if (courtesy === "words" || (courtesy === "assent" && atEnd(scanner))) kept = [...kept, said];
      mayBeNamed = courtesy !== null && said.endsWith(",");
      openings.push({ index, at: scanner.at, kept });
    } while (!atEnd(scanner));
  }
  return openings;
}
