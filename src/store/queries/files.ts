import { and, eq, inArray } from "drizzle-orm";
import type { Member } from "../../tasks/member.ts";
import type { FileRef } from "../../tasks/task.ts";
import { Queries } from "./base.ts";

export class FileQueries extends Queries {
  async add(added: FileRef[], by: Member, at: Date): Promise<void> {
    const { files } = this.tables;
    if (added.length > 0) await this.db.insert(files).values(added.map((file) => ({ ...file, by: by.id, at })));
  }

  /** Those of the files that exist or, given `by`, that this member added. */
  async find(ids: string[], by?: Member): Promise<FileRef[]> {
    const { files } = this.tables;
    if (ids.length === 0) return [];
    const { id, name, type, size } = files;
    return this.db
      .select({ id, name, type, size })
      .from(files)
      .where(and(inArray(id, ids), by && eq(files.by, by.id)));
  }
}
