// Opens an IMAP folder, and finds the Junk folder.

import type { Connection } from "./connection.ts";

export const INBOX = "INBOX";

/** A folder as it was when it was opened. Later mail has a UID above `lastUid`. */
export type OpenFolder = { uidValidity: string; lastUid: number };

/** Opens with EXAMINE, so that nothing we do can change the folder (RFC 9051 §6.3.3). */
export function openFolder(connection: Connection, path: string): Promise<OpenFolder> {
  return connection.ask(async (client) => {
    const { uidValidity, uidNext, exists } = await client.mailboxOpen(path, { readOnly: true });
    if (uidNext) return { uidValidity: String(uidValidity), lastUid: uidNext - 1 };
    // RFC 3501 §6.3.1: older servers leave UIDNEXT out.
    const rows = exists ? await client.fetchAll("*", { uid: true }) : [];
    return { uidValidity: String(uidValidity), lastUid: Math.max(0, ...rows.map((row) => row.uid ?? 0)) };
  });
}

/** imapflow goes by the special-use flag (RFC 6154), and failing that by the usual names in many languages. */
export async function findJunk(connection: Connection): Promise<string | undefined> {
  const folders = await connection.ask((client) => client.list());
  return folders.find((folder) => folder.specialUse === "\\Junk" && !folder.flags.has("\\Noselect"))?.path;
}
