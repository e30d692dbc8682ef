// Fetches IMAP rows without holding up the rest of the process.

import { setImmediate } from "node:timers/promises";
import type { FetchMessageObject, FetchQueryObject, ImapFlow } from "imapflow";

/** A row takes a fraction of a millisecond to parse, so this many make only a short pause. */
const ROWS_AT_ONCE = 10;

/** A UID FETCH that yields to other requests. Left alone, imapflow parses all that has arrived in one go. */
export async function* fetchRows(
  client: ImapFlow,
  uids: string,
  query: FetchQueryObject,
): AsyncGenerator<FetchMessageObject> {
  let count = 0;
  for await (const row of client.fetch(uids, query, { uid: true })) {
    yield row;
    if (++count % ROWS_AT_ONCE === 0) await setImmediate();
  }
}
