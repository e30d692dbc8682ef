// Reads and moves the counters that give out each table's ids.

import { getTableName } from "drizzle-orm";
import type { Tables } from "../schema/schema.ts";
import { Queries } from "./base.ts";

export class IdQueries extends Queries {
  /** The highest id that the table has given out, or 0. */
  last(table: keyof Tables): Promise<number> {
    return this.session.dialect.lastId(this.db, getTableName(this.tables[table]));
  }

  /** The next row gets the id after this one. PostgreSQL does not roll this back. */
  skipTo(table: keyof Tables, lastId: number): Promise<void> {
    return this.session.dialect.setLastId(this.db, getTableName(this.tables[table]), lastId);
  }
}
