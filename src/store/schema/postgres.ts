import { postgresKit } from "./postgres-kit.ts";
import { defineTables } from "./schema.ts";

export const tables = defineTables(postgresKit);

// drizzle-kit finds a table only as an export of its own.
export const {
  facts,
  members,
  passes,
  tasks,
  activity,
  notebook,
  chunks,
  looseBlobs,
  files,
  positions,
  inbox,
  outbox,
  brakes,
  idempotency,
} = tables;
