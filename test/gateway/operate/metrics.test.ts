import { expect, onTestFinished } from "vitest";
import { SweepRecord } from "../../../src/gateway/operate/health.ts";
import { openDatabase } from "../../../src/store/open.ts";
import { databaseKinds, hasPostgres, startPostgres } from "../../support/databases.ts";
import { MINUTE, SECOND, test } from "../../support/office.ts";
import { install } from "../../support/program.ts";
import { inFullSuite } from "../../support/suite.ts";

const samples = (text) =>
  Object.fromEntries([...text.matchAll(/^intray_(\S+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]));

test.skipIf(inFullSuite)("/metrics needs a token, and counts tasks, fates and queues", async ({ office }) => {
  expect((await office.request("/metrics")).status).toBe(401);
  await office.grok.write({ signed: false, from: "one@other.test", text: "Hello" });
  await office.muse.add("Cut a film", { assignTo: "grok" });
  office.skip(MINUTE);
  await office.arrive(await office.sam.draft({ text: "Hello" }));
  office.skip(30 * SECOND);
  const { text, headers } = await office.muse.http("GET", "/metrics");
  expect(headers.get("Content-Type")).toContain("version=0.0.4");
  expect(samples(text)).toMatchObject({
    'tasks{status="open"}': 1,
    'tasks{status="done"}': 0,
    'mail_received{fate="held"}': 1,
    'mail_outgoing{channel="mail",state="queued"}': 1,
    'queue_depth{queue="mail"}': 1,
    'queue_age_seconds{queue="mail"}': 90,
    'queue_depth{queue="received"}': 1,
    'queue_age_seconds{queue="received"}': 30,
    'queue_age_seconds{queue="webhook"}': 0,
    last_sweep_age_seconds: 90,
  });
});

test.for(databaseKinds)("a server on $name reports its sweeps", async (kind) => {
  const [database, program] = [await kind.start(), install()];
  onTestFinished(() => program.remove().then(database.stop));
  const { url, token } = await program.serve({ DATABASE_URL: database.url });
  const headers = { Authorization: `Bearer ${token}` };
  const scrape = async () => samples(await (await fetch(`${url}/metrics`, { headers })).text());
  expect(await scrape()).toMatchObject({ 'tasks{status="open"}': 0, 'queue_depth{queue="received"}': 0 });
  let previous = 0;
  const ageFell = async () => {
    const [earlier, age] = [previous, (await scrape()).last_sweep_age_seconds];
    previous = age;
    return age < earlier;
  };
  await expect.poll(ageFell).toBe(true);
});

test.runIf(hasPostgres)("every server knows of the reader's sweeps, which are not each written", async () => {
  const database = await startPostgres();
  const store = await openDatabase(database.url);
  onTestFinished(() => store.close().then(database.stop));
  let time = Date.parse("2027-01-04T09:00:00Z");
  const gateway = { store, now: () => new Date(time) };
  const [reader, other] = [new SweepRecord(gateway), new SweepRecord(gateway)];
  const lags = [];
  for (const span of [MINUTE, 5 * SECOND, 10 * SECOND]) {
    time += span;
    await reader.note();
    lags.push([time - (await reader.last()), time - (await other.last())]);
  }
  expect(lags).toEqual([
    [0, 0],
    [0, 5 * SECOND],
    [0, 0],
  ]);
});
