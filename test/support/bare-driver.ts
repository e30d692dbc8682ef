// Either database as it is stored, with none of Intray's code in between.

import Sqlite from "better-sqlite3";
import { drizzle as onSqlite } from "drizzle-orm/better-sqlite3";
import { migrate as migrateSqlite } from "drizzle-orm/better-sqlite3/migrator";
import { drizzle as onPostgres } from "drizzle-orm/node-postgres";
import { migrate as migratePostgres } from "drizzle-orm/node-postgres/migrator";
import pg from "pg";
import { isPostgres } from "../../src/store/open.ts";

/** The bare driver, which migrates nothing unless it is told to. `load` runs a script of many statements. */
export async function connect(url) {
  if (!isPostgres(url)) {
    const file = new Sqlite(url);
    return {
      dialect: "sqlite",
      rows: async (query) => file.prepare(query).all(),
      run: async (query, values) => file.prepare(query.replace(/\$\d+/g, "?")).run(values),
      load: async (script) => file.exec(script),
      migrate: async (migrationsFolder) => migrateSqlite(onSqlite(file), { migrationsFolder }),
      close: async () => file.close(),
    };
  }
  const client = new pg.Client(url);
  // Rows then read as they do on SQLite, where whole numbers and flags are both numbers.
  client.setTypeParser(pg.types.builtins.INT8, Number);
  client.setTypeParser(pg.types.builtins.BOOL, (text) => Number(text === "t"));
  await client.connect();
  return {
    dialect: "postgres",
    rows: async (query) => (await client.query(query)).rows,
    run: (query, values) => client.query(query, values),
    load: (script) => client.query(script),
    migrate: (migrationsFolder) =>
      migratePostgres(onPostgres(client), { migrationsFolder, migrationsSchema: "public" }),
    close: () => client.end(),
  };
}

const COLUMNS = {
  sqlite: `select t.name as table_name, c.name as column_name from sqlite_master t, pragma_table_info(t.name) c
    where t.type = 'table' and t.name not glob 'sqlite_*' order by c.cid`,
  postgres: `select table_name, column_name from information_schema.columns
    where table_schema = 'public' order by ordinal_position`,
};

/** The names of the columns that each table has now, less the table of migrations. */
export async function columnsIn(database) {
  const columns = {};
  for (const { table_name: table, column_name: column } of await database.rows(COLUMNS[database.dialect])) {
    if (table !== "__drizzle_migrations") columns[table] = [...(columns[table] ?? []), column];
  }
  return columns;
}

/** The rows of each table, with only the given columns. */
export async function rowsIn(database, columns) {
  const rows = {};
  for (const [table, names] of Object.entries(columns)) {
    const list = names.map((name) => `"${name}"`);
    rows[table] = await database.rows(`select ${list} from ${table} order by ${list}`);
  }
  return rows;
}
