// Queries on the shared notebook.

import { and, desc, eq, inArray, isNull, lt, type SQL } from "drizzle-orm";
import type { Member } from "../../tasks/member.ts";
import type { NotebookEntry } from "../../tasks/notebook.ts";
import { only, Queries } from "./base.ts";

export class NotebookQueries extends Queries {
  async add(entry: Omit<NotebookEntry, "id">): Promise<NotebookEntry> {
    const { notebook } = this.tables;
    this.session.touched.add("records");
    const row = { ...entry, by: entry.by.id };
    return { ...entry, ...only(await this.db.insert(notebook).values(row).returning({ id: notebook.id })) };
  }

  async find(id: number | null): Promise<NotebookEntry | undefined> {
    const { notebook } = this.tables;
    return id === null ? undefined : (await this.#where(eq(notebook.id, id), 1))[0];
  }

  /** Newest first. `authors` are member ids. */
  newest(
    topic: string | undefined,
    limit: number,
    { authors, before }: { authors?: number[]; before?: number } = {},
  ): Promise<NotebookEntry[]> {
    const { notebook } = this.tables;
    return this.#where(
      and(
        topic ? eq(notebook.topic, topic) : undefined,
        authors && inArray(notebook.by, authors),
        before ? lt(notebook.id, before) : undefined,
      ),
      limit,
    );
  }

  async strike({ id }: NotebookEntry, by: Member): Promise<void> {
    const { notebook } = this.tables;
    this.session.touched.add("records");
    await this.db.update(notebook).set({ struckBy: by.id }).where(eq(notebook.id, id));
  }

  async #where(where: SQL | undefined, limit: number): Promise<NotebookEntry[]> {
    const { notebook } = this.tables;
    const roster = await this.session.roster();
    const standing = and(isNull(notebook.struckBy), where);
    const rows = await this.db.select().from(notebook).where(standing).orderBy(desc(notebook.id)).limit(limit);
    return rows.map((row) => ({ ...row, by: roster.byId(row.by) }));
  }
}
