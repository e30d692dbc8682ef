import { HEADER_BLOCK_BYTES, headerBlock } from "../tasks/header-block.ts";
import { limits } from "../tasks/limits.ts";
import type { Connection } from "./connection.ts";
import { type Listed, list } from "./listing.ts";

export type Downloaded = Listed & { raw: Uint8Array };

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

/** RFC 2180 §4.1: for a mail expunged meanwhile, a server may send no row, an empty one, or NO for the whole page. */
function fetchSources(connection: Connection, page: Listed[]): Promise<Map<number, Buffer>> {
  const source = page.every(isOversize) ? { maxLength: HEADER_BLOCK_BYTES } : true;
  return connection.ask(async (client) => {
    const sources = new Map<number, Buffer>();
    try {
      for await (const row of client.fetch(uidSet(page), { source }, { uid: true })) {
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
