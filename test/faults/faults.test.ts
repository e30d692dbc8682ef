import { describe, expect, test } from "vitest";
import { allDatabases } from "../support/databases.ts";
import { realServers } from "../support/real-servers.ts";
import { checks } from "./checks.ts";
import { quickFaults } from "./havoc.ts";
import { runFaults } from "./run.ts";
import { summary } from "./summary.ts";

/** Only against a hang. The run's own patience ends sooner, and says what it waited for. */
const timeout = 900_000;

describe.runIf(realServers)("the built program on Dovecot and Postfix", () => {
  test.for(allDatabases)("loses nothing on $name, under each kind of fault", { timeout }, async (kind, { signal }) => {
    const kinds = quickFaults(kind.name === "PostgreSQL");
    const report = await runFaults(kind, { seed: 1, mails: 300, faults: kinds.length, signal });
    const { passed, bites } = report;
    const shown = summary(report);
    expect(passed, shown).toBe(true);

    expect(Object.keys(bites).sort()).toEqual(kinds.sort());
    for (const name of Object.keys(checks)) expect(report.checks[name].judged, shown).toBeGreaterThan(0);
    expect(
      Object.values(bites).some((met) => met["mails unapplied"] > 0),
      shown,
    ).toBe(true);
    expect(bites["SMTP cut after DATA"]["mails repeated"], shown).toBeGreaterThan(0);
    expect(bites["full disk"]["writes refused"], shown).toBeGreaterThan(0);
    expect(bites["new UIDVALIDITY and UIDs"].renumbered, shown).toBe(1);
    expect(bites["a recipient refuses"].refusals, shown).toBeGreaterThan(0);
    expect(bites["a mail cannot be fetched"].refusals, shown).toBeGreaterThan(2);
    expect(bites["a flood of junk"]["members' mails among them"], shown).toBeGreaterThan(0);
    if (kind.name === "PostgreSQL") expect(bites["one of two servers freezes"]["health at 503"], shown).toBe(1);
  });

  test("loses nothing in Junk, if that is shut while the inbox is read", { timeout }, async ({ signal }) => {
    const only = "Junk does not open";
    const report = await runFaults(allDatabases[0], { seed: 3, mails: 100, faults: 1, only, signal });
    expect(report.passed, summary(report)).toBe(true);
    expect(report.bites[only]["mails waiting in Junk"], summary(report)).toBeGreaterThan(0);
  });

  test("each check finds a loss that is planted for it", { timeout }, async ({ signal }) => {
    const report = await runFaults(allDatabases[0], { seed: 1, mails: 0, faults: 0, plant: true, signal });
    const missed = report.planted.filter(({ caughtAs }) => !caughtAs);
    expect(missed, summary(report)).toEqual([]);
    expect(new Set(report.planted.map(({ check }) => check))).toEqual(new Set(Object.keys(checks)));
    expect(report).toMatchObject({ passed: false, troubles: [] });
  });
});
