import { expect, onTestFinished, test } from "vitest";
import { PATIENCE, startWatchedPoller } from "../../src/imap/watchdog.ts";
import { parseServerUrl } from "../../src/rfc/mail-server.ts";
import { startInProcess } from "../support/mail-servers.ts";
import { mail, memoryIntake, memoryLog } from "../support/memory-intake.ts";

const pollInterval = 600_000;

async function watched() {
  const servers = await startInProcess();
  const [intake, log] = [memoryIntake(), memoryLog()];
  let time = 0;
  const server = parseServerUrl(servers.imapUrl, "imap");
  const poller = startWatchedPoller({ server, intake, pollInterval, log }, () => new Date(time));
  onTestFinished(() => poller.stop().then(servers.stop));
  await expect.poll(() => intake.sweeps.length).toBeGreaterThan(0);
  return {
    ...{ servers, intake },
    /** Gives the number of restarts so far. */
    checkAfter(span) {
      time += span;
      poller.check();
      return log.lines.filter((line) => line.includes("stuck")).length;
    },
  };
}

test("a stuck poller is replaced, and its mail is stored once", async () => {
  const { servers, intake, checkAfter } = await watched();
  let stuck = false;
  intake.beforeStore = (arrivals) => {
    if (stuck || arrivals.length === 0) return;
    stuck = true;
    return new Promise(() => {});
  };
  await servers.append(mail("One"));
  await expect.poll(() => stuck).toBe(true);
  expect(checkAfter(pollInterval + PATIENCE - 1)).toBe(0);
  expect(checkAfter(1)).toBe(1);
  expect(intake.failures).toEqual(["The poller was stuck"]);
  await servers.append(mail("Two"));
  await expect.poll(intake.subjects).toEqual(["One", "Two"]);
});

test("a poller that stores mail, or reports an outage, is left alone", async () => {
  const { servers, intake, checkAfter } = await watched();
  checkAfter(PATIENCE);
  await servers.append(mail("One"));
  await expect.poll(intake.subjects).toEqual(["One"]);
  expect(checkAfter(PATIENCE)).toBe(0);
  servers.imap.down();
  await expect.poll(() => intake.failures.length).toBeGreaterThan(0);
  expect(checkAfter(PATIENCE)).toBe(0);
});
