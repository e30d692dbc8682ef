// Exports the whole database to a file that either SQLite or PostgreSQL can import.

import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { tableShapes } from "../schema/shapes.ts";
import type { Store } from "../store.ts";
import type { Tx } from "../tx.ts";
import { firstLineOf, type Progress, sealed, type TableLine, valuesOf } from "./format.ts";
import { writeWhole } from "./whole-file.ts";

/** Writes every table from one snapshot. */
export function exportList(store: Store, path: string, release: string, progress: Progress): Promise<void> {
  return writeWhole(path, (draft) =>
    store.read((tx) => pipeline(sealed(contents(tx, release, progress)), createWriteStream(draft))),
  );
}

async function* contents(tx: Tx, release: string, progress: Progress): AsyncGenerator<unknown> {
  yield firstLineOf(release);
  for (const shape of tableShapes) {
    const rows = await tx.bulk.count(shape);
    const lastId = shape.counted ? await tx.ids.last(shape.field) : undefined;
    yield { table: shape.name, columns: shape.columns.map(({ name }) => name), rows, lastId } satisfies TableLine;
    let done = 0;
    progress(shape.name, done, rows);
    for await (const row of tx.bulk.rows(shape)) {
      yield valuesOf(shape, row);
      progress(shape.name, ++done, rows);
    }
    if (done !== rows) throw new Error(`The table ${shape.name} has ${rows} rows, but gave ${done}.`);
  }
}
