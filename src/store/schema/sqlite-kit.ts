// SQLite's column types, in the form that schema.ts builds its tables from.

import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

/** What the schema is built from. Drizzle works out each column's type from these calls. */
export const sqliteKit = {
  table: sqliteTable,
  index,
  uniqueIndex,
  primaryKey,
  serial: (name: string) => integer(name).primaryKey({ autoIncrement: true }),
  integer: (name: string) => integer(name),
  text: (name: string) => text(name),
  time: (name: string) => integer(name, { mode: "timestamp_ms" }),
  flag: (name: string) => integer(name, { mode: "boolean" }).notNull().default(false),
  flagOrNull: (name: string) => integer(name, { mode: "boolean" }),
  json: <Value>(name: string) => text(name, { mode: "json" }).$type<Value>(),
  bytes: (name: string) => blob(name, { mode: "buffer" }),
};

export type Kit = typeof sqliteKit;
