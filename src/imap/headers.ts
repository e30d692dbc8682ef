// Fetches the headers of a folder's newest mail, for `intray doctor`.

import { headerBlock } from "../rfc/header-block.ts";
import type { Connection } from "./connection.ts";

/** The header blocks of a folder's newest `count` mails, newest first. It marks nothing as read. */
export function newestHeaders(connection: Connection, folder: string, count: number): Promise<Uint8Array[]> {
  return connection.ask(async (client) => {
    // Some servers show new mail only when a folder is opened, so it is opened anew each time.
    const { exists } = await client.mailboxOpen(folder, { readOnly: true });
    const rows = exists ? await client.fetchAll(`${Math.max(1, exists - count + 1)}:*`, { headers: true }) : [];
    return rows.flatMap(({ headers }) => (headers ? [headerBlock(headers)] : [])).reverse();
  });
}
