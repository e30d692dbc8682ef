const SHOWN = 10;

const counted = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${name}: ${count}`)
    .join(", ");

const row = (name, count, rest) => `  ${name.padEnd(32)}${String(count).padStart(6)}  ${rest}`;

/** A run's report, to be read. */
export function summary({ database, seed, seconds, disk, totals, bites, checks, troubles, planted, passed, evidence }) {
  return [
    `${database}, seed ${seed}, ${seconds} s. The full disk is ${disk}.`,
    counted(totals),
    "Faults, and what they met",
    ...Object.entries(bites)
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([kind, { faults, ...met }]) => row(kind, faults, counted(met))),
    "Checks, and how much they judged",
    ...Object.entries(checks).flatMap(([name, { judged, violations }]) => [
      row(name, judged, `violations: ${violations.length}`),
      ...violations.slice(0, SHOWN).map((violation) => `    ${violation}`),
    ]),
    ...troubles.slice(0, SHOWN).map((trouble) => `Trouble: ${trouble}`),
    ...planted.map(({ name, caughtAs }) => `Planted, and ${caughtAs ? "caught" : "NOT CAUGHT"}: ${name}`),
    passed ? "Passed." : `FAILED.${evidence ? ` The evidence is in ${evidence}` : ""}`,
  ].join("\n");
}
