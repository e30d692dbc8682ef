// A server that is frozen while PostgreSQL sends it rows, inside the write lock, stops the others only for a while.

import pg from "pg";
import { expect } from "vitest";
import { locks } from "../../src/store/drivers/postgres-session.ts";
import { test } from "../support/office.ts";

test("the frozen holder is ended, and health says so meanwhile", async ({ office }) => {
  const frozen = new pg.Client(office.database).on("error", () => {});
  await frozen.connect();
  await frozen.query(`begin; select pg_advisory_xact_lock(${locks.write})`);
  frozen.connection.stream.pause();
  const unread = frozen.query("select repeat('x', 1000000) from generate_series(1, 200)").catch((error) => error);

  const adding = office.muse.http("POST", "/v1/tasks", { title: "Cut a film" });
  await expect.poll(async () => (await office.request("/healthz")).status).toBe(503);
  expect((await adding).status).toBe(201);
  expect((await office.request("/healthz")).status).toBe(200);

  frozen.connection.stream.resume();
  expect(await unread).toBeInstanceOf(Error);
  await frozen.end();
});
