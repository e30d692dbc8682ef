// What the lines of an export hold. docs/operations.md describes it.

import { z } from "zod";
import { type ColumnShape, type Row, type TableShape, tableShapes } from "../schema/shapes.ts";
import { damaged } from "./export-lines.ts";

const FORMAT = "intray-export";
/** Raise it when a value changes its meaning. A new table or column needs no new version. */
const VERSION = 1;

const header = z.object({ format: z.literal(FORMAT), version: z.int(), release: z.string() });
const tableLine = z.object({
  table: z.string(),
  columns: z.array(z.string()),
  rows: z.int().min(0),
  lastId: z.int().min(0).optional(),
});

export type TableLine = z.output<typeof tableLine>;

/** One table's part of an export, with the columns that the file has. */
export type Section = { shape: TableShape; columns: ColumnShape[]; rows: number; lastId?: number };

/** Hears how many of a table's rows are done, first with none and last with all. */
export type Progress = (table: string, done: number, rows: number) => void;

const readers: Partial<Record<ColumnShape["type"], z.ZodType>> = {
  number: z.number(),
  string: z.string(),
  boolean: z.boolean(),
  json: z.unknown(),
  date: z.iso.datetime().transform((text) => new Date(text)),
  buffer: z.string().transform((text) => Buffer.from(text, "base64")),
};

/** It has no time in it, so that the same list always gives the same bytes. */
export function headerOf(release: string): z.output<typeof header> {
  return { format: FORMAT, version: VERSION, release };
}

export function checkHeader(line: string, ourRelease: string): void {
  const { data } = header.safeParse(jsonOf(line));
  if (!data) {
    throw new Error(
      line.startsWith("SQLite format")
        ? "it is a SQLite database or a backup, not an export. Set DATABASE_URL to a copy of it"
        : 'it does not begin as an export does. Give a file that "intray export" wrote',
    );
  }
  if (data.version > VERSION || numbersOf(data.release) > numbersOf(ourRelease)) {
    throw newer(`release ${data.release}, format ${data.version}`);
  }
}

export function readSection(line: string): Section {
  const { data } = tableLine.safeParse(jsonOf(line));
  if (!data) throw damaged("a table does not begin where one should");
  const shape = tableShapes.find(({ name }) => name === data.table);
  if (!shape) throw newer(`it has the table ${data.table}`);
  const columns = data.columns.map((name) => {
    const column = shape.columns.find((known) => known.name === name);
    if (!column) throw newer(`it has the column ${shape.name}.${name}`);
    return column;
  });
  return { ...data, shape, columns };
}

/** A date becomes its ISO text when the values are made JSON. */
export function valuesOf({ columns }: TableShape, row: Row): unknown[] {
  return columns.map(({ field }) => row[field]).map((one) => (Buffer.isBuffer(one) ? one.toString("base64") : one));
}

export function readRow({ shape, columns }: Section, line: string): Row {
  const values = jsonOf(line);
  if (!Array.isArray(values) || values.length !== columns.length) {
    throw damaged(`a row of ${shape.name} does not have its ${columns.length} values`);
  }
  const entries = columns.map(({ field, name, type }, at) => {
    if (values[at] === null) return [field, null];
    const read = readers[type]?.safeParse(values[at]);
    if (!read?.success) throw damaged(`a value of ${shape.name}.${name} is no ${type}`);
    return [field, read.data];
  });
  return Object.fromEntries(entries);
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Padded, so that 0.10.0 sorts after 0.9.0. */
function numbersOf(release: string): string {
  return release.replace(/[-+].*/, "").replace(/\d+/g, (part) => part.padStart(9, "0"));
}

function newer(sign: string): Error {
  return new Error(`it was written by a newer release of Intray (${sign}). Upgrade Intray first`);
}
