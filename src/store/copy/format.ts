// An export's format: one JSON value a line, and a last line with their checksum. docs/operations.md describes it.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import isNewer from "semver/functions/gt.js";
import isVersion from "semver/functions/valid.js";
import { z } from "zod";
import { units } from "../../limits.ts";
import { type ColumnShape, type Row, type TableShape, tableShapes } from "../schema/shapes.ts";

const FORMAT = "intray-export";
/** Raise it when a value changes its meaning. A new table or column needs no new version. */
const VERSION = 1;

const header = z.object({ format: z.literal(FORMAT), version: z.int(), release: z.string().refine(isVersion) });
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
  // A mail's Date can be any year. Past 9999 or before 0 it is written with a sign and six digits, as ECMAScript does.
  date: z
    .string()
    .regex(/^(?:\d{4}|[+-]\d{6})-\d\d-\d\dT[\d:.]+Z$/)
    .transform((text) => new Date(text))
    .pipe(z.date()),
  buffer: z.string().transform((text) => Buffer.from(text, "base64")),
};

/** The header has no time in it, so that the same list always gives the same bytes. */
export function firstLineOf(release: string): z.output<typeof header> {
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
  if (data.version > VERSION || isNewer(data.release, ourRelease)) {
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

function newer(sign: string): Error {
  return new Error(`it was written by a newer release of Intray (${sign}). Upgrade Intray first`);
}

/** Far longer than any row. It bounds the memory that a file with no line ends can take. */
const LONGEST_LINE = 64 * units.MB;
const NEWLINE = 0x0a;
const SEAL = '{"sha256":';

export async function* sealed(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  const hash = createHash("sha256");
  for await (const value of values) {
    const line = `${JSON.stringify(value)}\n`;
    hash.update(line);
    yield line;
  }
  yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
}

/** Gives each line before the seal, which is the last line with the checksum. It throws unless the file is whole. */
export async function* unsealed(path: string): AsyncGenerator<string> {
  const hash = createHash("sha256");
  let seal: string | undefined;
  for await (const line of linesOf(path)) {
    if (seal !== undefined) {
      if (line !== "") throw damaged("there is more after its last line");
    } else if (line.startsWith(SEAL)) {
      seal = line;
    } else {
      hash.update(`${line}\n`);
      yield line;
    }
  }
  if (!seal?.endsWith("}")) throw new Error("it is cut short, before its checksum. Copy or export it again");
  if (seal !== JSON.stringify({ sha256: hash.digest("hex") })) throw damaged("its checksum does not match");
}

export function damaged(how: string): Error {
  return new Error(`it is damaged: ${how}. Copy or export it again`);
}

async function* linesOf(path: string): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let length = 0;
  const take = (): string => {
    // Windows tools add a BOM and CRs, which `trim` removes and which JSON has nowhere else.
    const line = Buffer.concat(pieces).toString().trim();
    pieces = [];
    length = 0;
    return line;
  };
  for await (let chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      pieces.push(chunk.subarray(0, end));
      chunk = chunk.subarray(end + 1);
      yield take();
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > LONGEST_LINE) throw damaged("a line is longer than any row");
  }
  if (length > 0) yield take();
}
