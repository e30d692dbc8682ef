// Shows that the faults met work in flight, from the members' own clocks and the activity's.

import { topicOf } from "./mailboxes.ts";

/** By kind of fault: how many there were, what was under way when they struck, and their own counts. These are summed, except for a "longest". */
export function countBites(ledger, { lines, letters }) {
  const changedAt = (marker) => Date.parse(lines.get(marker)?.[0].at);
  const arrivals = new Map(letters.toReversed().map((letter) => [topicOf(letter), letter.at]));
  const mails = ledger.mails.map(({ at, marker }) => [at, changedAt(marker)]);
  const cards = ledger.due.map((due) => [changedAt(due.marker), arrivals.get(topicOf(due))]);

  const kinds = {};
  for (const { kind, at, to, counts } of ledger.faults) {
    const across = (spans) => spans.filter(([start, end]) => start <= at && at < end).length;
    const found = {
      faults: 1,
      "mails unapplied": across(mails),
      "cards on their way": across(cards),
      "requests retried": ledger.retries.filter((retry) => at <= retry.at && retry.at <= to).length,
      ...counts,
    };
    kinds[kind] ??= {};
    for (const [name, count] of Object.entries(found)) {
      const before = kinds[kind][name] ?? 0;
      kinds[kind][name] = name.startsWith("longest") ? Math.max(before, count) : before + count;
    }
  }
  return kinds;
}
