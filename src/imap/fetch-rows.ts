import { setImmediate } from "node:timers/promises";
import type { FetchMessageObject, FetchQueryObject, ImapFlow } from "imapflow";

/** Each takes a fraction of a millisecond to parse. */
const ROWS_AT_ONCE = 10;

/** A UID FETCH that lets requests be served meanwhile. imapflow would parse all that has arrived in one go. */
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
