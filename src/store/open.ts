// Opens the store that DATABASE_URL names: a PostgreSQL server or a SQLite file.

import { openSqlite } from "./drivers/sqlite.ts";
import type { Store } from "./store.ts";

export function isPostgres(url: string): boolean {
  return /^postgres(ql)?:\/\//i.test(url);
}

export async function openDatabase(url: string): Promise<Store> {
  return isPostgres(url) ? (await import("./drivers/postgres.ts")).openPostgres(url) : openSqlite(url);
}
