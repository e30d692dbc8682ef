// What an export needs to know of each table. It is read from the schema, so that no table can be forgotten.

import { type Column, getTableColumns, is } from "drizzle-orm";
import { getTableConfig, SQLiteBaseInteger, type SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Tables } from "./schema.ts";
import { tables } from "./sqlite.ts";

/** `field` is its name in a row, and `name` its name in SQL and in an export. */
export type ColumnShape = { field: string; name: string; type: Column["dataType"] };

export type TableShape = {
  /** Its name among `Queries.tables`. */
  field: keyof Tables;
  name: string;
  columns: ColumnShape[];
  key: ColumnShape[];
  /** Whether a counter gives out its ids. */
  counted: boolean;
};

export type Row = Record<string, unknown>;

const fields = new Map<SQLiteTable, string>(Object.entries(tables).map(([field, table]) => [table, field]));

/** Every table, in order of name, except that each comes after the tables that it refers to. */
export const tableShapes: TableShape[] = parentsFirst().map(shapeOf);

function parentsFirst(): SQLiteTable[] {
  const ordered = new Set<SQLiteTable>();
  const place = (table: SQLiteTable): void => {
    const parents = getTableConfig(table).foreignKeys.map((key) => key.reference().foreignTable);
    for (const parent of parents) if (parent !== table) place(parent);
    ordered.add(table);
  };
  const nameOf = (table: SQLiteTable): string => getTableConfig(table).name;
  for (const table of [...fields.keys()].sort((one, other) => (nameOf(one) < nameOf(other) ? -1 : 1))) place(table);
  return [...ordered];
}

function shapeOf(table: SQLiteTable): TableShape {
  const { name, columns: all, primaryKeys } = getTableConfig(table);
  const columns = Object.entries(getTableColumns(table)).map(([field, { name, dataType }]) => {
    return { field, name, type: dataType };
  });
  const keyed = primaryKeys[0]?.columns ?? all.filter(({ primary }) => primary);
  if (keyed.length === 0) throw new Error(`The table ${name} needs a primary key, by which an export orders it`);
  return {
    field: fields.get(table) as keyof Tables,
    name,
    columns,
    key: keyed.flatMap((part) => columns.filter(({ name }) => name === part.name)),
    counted: all.some((column) => is(column, SQLiteBaseInteger) && column.autoIncrement),
  };
}
