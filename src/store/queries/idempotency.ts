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

  /** Stores the part, or marks it as used again, so that it lasts as long as the newest answer that has it. */
  async keepPart(digest: string, fields: object, usedAt: Date): Promise<void> {
    const { answerParts } = this.tables;
    await this.db
      .insert(answerParts)
      .values({ digest, fields, usedAt })
      .onConflictDoUpdate({ target: answerParts.digest, set: { usedAt } });
  }

  async findPart(digest: string): Promise<object | undefined> {
    const { answerParts } = this.tables;
    return (await this.db.select().from(answerParts).where(eq(answerParts.digest, digest)))[0]?.fields;
  }

  async forget(before: Date): Promise<void> {
    const { idempotency, answerParts } = this.tables;
    await this.db.delete(answerParts).where(lte(answerParts.usedAt, before));
    await this.db.delete(idempotency).where(lte(idempotency.at, before));
  }
}
