import { getTableName } from "drizzle-orm";
import { Queries } from "./base.ts";

/** The tables that number their own rows. */
export type CountedTable = "members" | "tasks" | "activity" | "notebook" | "inbox" | "outbox";

export class IdQueries extends Queries {
  /** The highest id that the table has given out, or 0. */
  last(table: CountedTable): Promise<number> {
    return this.session.dialect.lastId(this.db, getTableName(this.tables[table]));
  }

  /** The next row gets the id after this one. PostgreSQL does not roll this back. */
  skipTo(table: CountedTable, lastId: number): Promise<void> {
    return this.session.dialect.setLastId(this.db, getTableName(this.tables[table]), lastId);
  }
}
