// Queries on the answers that are stored for idempotency keys.

import { and, eq, lte } from "drizzle-orm";
import type { Tables } from "../schema/schema.ts";
import { Queries } from "./base.ts";

type Row = Tables["idempotency"]["$inferSelect"];

export class IdempotencyQueries extends Queries {
  async find(member: number, key: string): Promise<Row | undefined> {
    const { idempotency } = this.tables;
    const [row] = await this.prepared(idempotency, "find", { member, key }, ({ member, key }) =>
      this.db
        .select()
        .from(idempotency)
        .where(and(eq(idempotency.member, member), eq(idempotency.key, key))),
    );
    return row;
  }

  async add(row: Row): Promise<void> {
    const { idempotency } = this.tables;
    await this.prepared(idempotency, "add", row, (row) => this.db.insert(idempotency).values(row));
  }

  async forget(before: Date): Promise<void> {
    const { idempotency } = this.tables;
    await this.db.delete(idempotency).where(lte(idempotency.at, before));
  }
}
