// Reads and writes whole tables, for export and import.

import { and, count, eq, getTableColumns, inArray, is, or, type SQL, sql } from "drizzle-orm";
import { type SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Row, TableShape } from "../schema/shapes.ts";
import { only, Queries } from "./base.ts";

/** Keys are listed in long pages, since PostgreSQL has no index for the byte order of text. */
const KEYS_PER_PAGE = 5000;
/** These bound an export's memory. A row with bytes is up to a megabyte. */
const ROWS_PER_READ = { plain: 100, withBytes: 8 };

export class BulkQueries extends Queries {
  async count({ field }: TableShape): Promise<number> {
    return only(await this.db.select({ total: count() }).from(this.tables[field])).total;
  }

  /** In the order of their keys, which is the same on both databases. */
  async *rows(shape: TableShape): AsyncGenerator<Row> {
    const table: SQLiteTable = this.tables[shape.field];
    const parts = keyOf(table, shape);
    const order = parts.map(({ ordered }) => ordered);
    const selection = Object.fromEntries(parts.map(({ field, column }) => [field, column]));
    const step = shape.columns.some(({ type }) => type === "buffer") ? ROWS_PER_READ.withBytes : ROWS_PER_READ.plain;
    let after: SQL | undefined;
    do {
      const keys: Row[] = await this.db
        .select(selection)
        .from(table)
        .where(after)
        .orderBy(...order)
        .limit(KEYS_PER_PAGE);
      for (let at = 0; at < keys.length; at += step) {
        yield* await this.db
          .select()
          .from(table)
          .where(among(parts, keys.slice(at, at + step)))
          .orderBy(...order);
      }
      const last = keys[KEYS_PER_PAGE - 1];
      // Drizzle writes a list in brackets, which makes it a row value.
      after = last && sql`${order} > ${parts.map(({ field }) => last[field])}`;
    } while (after);
  }

  async add({ field }: TableShape, rows: Row[]): Promise<void> {
    const table: SQLiteTable = this.tables[field];
    await this.db.insert(table).values(rows);
  }
}

type KeyPart = { field: string; column: SQLiteColumn; ordered: SQL };

function keyOf(table: SQLiteTable, { key }: TableShape): KeyPart[] {
  return key.map(({ field, type }) => {
    const column = getTableColumns(table)[field] as SQLiteColumn;
    // SQLite orders text by its bytes, and PostgreSQL by its locale.
    const byLocale = type === "string" && !is(table, SQLiteTable);
    return { field, column, ordered: byLocale ? sql`${column} collate "C"` : sql`${column}` };
  });
}

function among(parts: KeyPart[], keys: Row[]): SQL | undefined {
  const [part] = parts;
  if (part && parts.length === 1) {
    const values = keys.map((key) => key[part.field]);
    return inArray(part.column, values);
  }
  return or(...keys.map((key) => and(...parts.map(({ field, column }) => eq(column, key[field])))));
}
