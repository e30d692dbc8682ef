import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { Queries } from "./queries.ts";

export class FactQueries extends Queries {
  #secret: string | undefined;

  async find(name: string): Promise<string | undefined> {
    const { facts } = this.tables;
    const [fact] = await this.prepared(facts, "find", { name }, ({ name }) =>
      this.db.select().from(facts).where(eq(facts.name, name)),
    );
    return fact?.value;
  }

  async add(name: string, value: string): Promise<string> {
    const { facts } = this.tables;
    await this.db.insert(facts).values({ name, value });
    return value;
  }

  async set(name: string, value: string): Promise<void> {
    const { facts } = this.tables;
    await this.prepared(facts, "set", { name, value }, (row) =>
      this.db
        .insert(facts)
        .values(row)
        .onConflictDoUpdate({ target: facts.name, set: { value: row.value } }),
    );
  }

  async remove(name: string): Promise<void> {
    const { facts } = this.tables;
    await this.db.delete(facts).where(eq(facts.name, name));
  }

  /** What keys and file links are derived from. It is made at first use. */
  async secret(): Promise<string> {
    this.#secret ??= (await this.find("secret")) ?? (await this.add("secret", randomBytes(32).toString("hex")));
    return this.#secret;
  }
}
