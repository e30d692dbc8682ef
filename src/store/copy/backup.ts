// Backs up a SQLite database to a file.

import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { writeWhole } from "./whole-file.ts";

/** The fact that marks a list as a backup. Its value is when it was taken, or empty if that is not known. */
export const BACKUP_MARK = "backup taken at";

/** Copies a SQLite list as it is. It is not migrated, so a newer release can back it up before an upgrade. */
export async function backUpSqlite(path: string, target: string, now: Date): Promise<void> {
  if (!existsSync(path)) throw new Error(`There is no database at ${path}. Check DATABASE_URL.`);
  await writeWhole(target, async (draft) => {
    try {
      // VACUUM INTO is one read transaction, so it holds up no writer. It also leaves out the bytes of deleted mail.
      using(path, (source) => source.prepare("vacuum into ?").run(draft));
      using(draft, (copy) =>
        copy.prepare("insert or replace into facts (name, value) values (?, ?)").run(BACKUP_MARK, now.toISOString()),
      );
    } catch (error) {
      const { message } = error as Error;
      throw new Error(`${path} cannot be backed up: ${message}. Check DATABASE_URL, and that there is room.`);
    }
  });
}

function using(path: string, work: (connection: Database.Database) => void): void {
  const connection = new Database(path, { fileMustExist: true });
  try {
    work(connection);
  } finally {
    connection.close();
  }
}
