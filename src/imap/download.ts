import type { FetchQueryObject } from "imapflow";
import { HEADER_BLOCK_BYTES, headerBlock } from "../tasks/header-block.ts";
import { limits, units } from "../tasks/limits.ts";
import type { Connection } from "./connection.ts";
import { fetchRows } from "./fetch-rows.ts";
import { type Listed, list } from "./listing.ts";

export type Downloaded = Listed & { raw: Uint8Array };

/** A larger mail comes in several fetches, since imapflow holds up every request while it joins what it was sent. */
export const STRETCH = 4 * units.MB;

/** Every mail of the page that still exists, in order. Throws rather than leave out one that does. */
export async function download(connection: Connection, page: Listed[]): Promise<Downloaded[]> {
  const sources = await fetchSources(connection, page);
  const mails: Downloaded[] = [];
  for (const mail of page) {
    const source = sources.get(mail.uid) ?? (await fetchAlone(connection, mail));
    if (!source) continue;
    // Exchange only estimates sizes, so the bytes that we hold count for more than its word.
    const size = isOversize(mail) ? mail.size : source.length;
    mails.push({ raw: size > limits.mailBytes ? headerBlock(source) : source, ...mail, size });
  }
  return mails;
}

function isOversize(mail: Listed): boolean {
  return mail.size > limits.mailBytes;
}

async function fetchSources(connection: Connection, page: Listed[]): Promise<Map<number, Buffer>> {
  const [only] = page;
  if (page.every(isOversize)) return fetchBytes(connection, page, { maxLength: HEADER_BLOCK_BYTES });
  if (!only || page.length > 1 || only.size <= STRETCH) return fetchBytes(connection, page, true);
  const source = await fetchInStretches(connection, only);
  return new Map(source && [[only.uid, source]]);
}

/** Each stretch starts on the last byte of the one before, so that the end of a mail is not mistaken for its loss. */
async function fetchInStretches(connection: Connection, mail: Listed): Promise<Buffer | undefined> {
  // Its listed size may be only an estimate. The part of this that is never written takes no memory.
  const whole = Buffer.allocUnsafeSlow(limits.mailBytes + STRETCH);
  for (let start = 0; ; start += STRETCH - 1) {
    const bytes = (await fetchBytes(connection, [mail], { start, maxLength: STRETCH })).get(mail.uid);
    // A server that ignores the range sends the whole.
    if (!bytes || bytes.length > STRETCH) return bytes;
    const end = start + bytes.copy(whole, start);
    if (bytes.length < STRETCH || end > limits.mailBytes) return whole.subarray(0, end);
  }
}

/** RFC 2180 §4.1: for a mail expunged meanwhile, a server may send no row, an empty one, or NO for the whole page. */
function fetchBytes(
  connection: Connection,
  page: Listed[],
  source: FetchQueryObject["source"],
): Promise<Map<number, Buffer>> {
  return connection.ask(async (client) => {
    const sources = new Map<number, Buffer>();
    try {
      for await (const row of fetchRows(client, uidSet(page), { source })) {
        if (row.source && row.source.length > 0) sources.set(row.uid, row.source);
      }
    } catch (error) {
      if ((error as { responseStatus?: string }).responseStatus !== "NO") throw error;
      // What came before a refusal may be cut short.
      sources.clear();
    }
    return sources;
  });
}

/** Null if the mail is gone. */
async function fetchAlone(connection: Connection, mail: Listed): Promise<Buffer | null> {
  const source = (await fetchSources(connection, [mail])).get(mail.uid);
  if (source) return source;
  // The server tells of an expunge only when a command gives it the chance.
  await connection.ask((client) => client.noop());
  const [still] = await list(connection, mail.uid, mail.uid);
  if (!still) return null;
  if (still.size === 0) return Buffer.alloc(0);
  throw new Error(
    `The server will not hand over the mail of ${mail.arrivedAt.toISOString()} (UID ${mail.uid}). ` +
      "If this lasts, move that mail to another folder",
  );
}

/** Such as `4:9,12`. */
function uidSet(page: Listed[]): string {
  const runs: [number, number][] = [];
  for (const { uid } of page) {
    const run = runs.at(-1);
    if (run?.[1] === uid - 1) run[1] = uid;
    else runs.push([uid, uid]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}:${last}`)).join(",");
}
