// Storing the files that members attach or upload, and opening them for a member or a signed link.

import { buffer } from "node:stream/consumers";
import { limits, units } from "../limits.ts";
import type { Attachment } from "../mail/read/reading.ts";
import type { Download } from "../rfc/download.ts";
import { inPieces, streamBlob, writeBlobs, writeStream } from "../store/blobs.ts";
import { findKeys } from "../tasks/keys.ts";
import type { Member } from "../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../tasks/refusal.ts";
import type { FileRef } from "../tasks/task.ts";
import { clean, cut, oneLine } from "../tasks/text.ts";
import { type Caller, readAsMemberOrGuest, writeAsMemberOrGuest } from "./caller.ts";
import type { Gateway } from "./gateway.ts";
import { bytesWithoutKeys, withoutIssuedKeys } from "./issued-keys.ts";
import type { Scene } from "./scene.ts";
import { linkSignature, sameSecret } from "./secrets.ts";
import { filesInSight } from "./sight.ts";

/** A file on its way in. A door gives a large one's bytes as they arrive. */
export type Upload = { name: string; type: string; bytes: Uint8Array | AsyncIterable<Uint8Array> };

export async function addFile(gateway: Gateway, caller: Caller, upload: Upload): Promise<FileRef | Refused> {
  const file = await receiveFile(gateway, upload);
  return isRefused(file) ? file : keepUpload(gateway, caller, file);
}

class TooLarge extends Error {}

/** The first half of `addFile`, for a door that knows its caller's idempotency key only once the bytes are in. */
export async function receiveFile(gateway: Gateway, upload: Upload): Promise<FileRef | Refused> {
  async function* upToLimit(): AsyncGenerator<Uint8Array> {
    let size = 0;
    for await (const piece of piecesOf(upload)) {
      size += piece.length;
      if (size > limits.fileBytes) throw new TooLarge();
      yield piece;
    }
  }
  try {
    return await writeFile(gateway, { ...upload, bytes: upToLimit() });
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    return refuse("too_large", `A file may be at most ${limits.fileBytes / units.MB} MB.`);
  }
}

export async function keepUpload(gateway: Gateway, caller: Caller, file: FileRef): Promise<FileRef | Refused> {
  const kept = await writeAsMemberOrGuest(gateway, caller, async (scene, member) => {
    await keepFiles(scene, [file], member);
    return file;
  });
  // A repeat is answered with the file of its first try.
  if (kept !== file) await dropUpload(gateway, file);
  return kept;
}

export function dropUpload({ store }: Gateway, { id }: FileRef): Promise<void> {
  return store.transaction((tx) => tx.blobs.dropUnkept([id]));
}

/** Writes a mail's files, outside any transaction. They are cleared away unless `keepFiles` follows. */
export async function writeFiles(gateway: Gateway, attachments: Attachment[]): Promise<FileRef[]> {
  const { store, now } = gateway;
  if (attachments.length === 0) return [];
  const files = new Map<Attachment, FileRef>();
  const small = [];
  for (const attachment of attachments) {
    if (attachment.bytes.length >= limits.chunkBytes) files.set(attachment, await writeFile(gateway, attachment));
    else {
      const { bytes, ...described } = await madeSafe(gateway, attachment);
      small.push({ attachment, ...described, bytes: await buffer(bytes) });
    }
  }
  // Small files share their commits.
  for (const { attachment, blob, name, type, bytes } of await writeBlobs(store, small, now())) {
    files.set(attachment, { id: blob, name, type, size: bytes.length });
  }
  return attachments.flatMap((attachment) => files.get(attachment) ?? []);
}

async function writeFile(gateway: Gateway, upload: Upload): Promise<FileRef> {
  const { name, type, bytes } = await madeSafe(gateway, upload);
  const { blob, size } = await writeStream(gateway.store, bytes, gateway.now());
  return { id: blob, name, type, size };
}

/** With a name and a type that are fit to store, and with no issued key in its name or, if it is text, in its bytes. */
async function madeSafe({ store }: Gateway, upload: Upload): Promise<Upload & { bytes: AsyncIterable<Uint8Array> }> {
  const type = /^[\w.+-]{1,100}\/[\w.+-]{1,100}/.exec(upload.type.toLowerCase())?.[0] ?? "application/octet-stream";
  const given =
    findKeys(clean(upload.name)).length > 0
      ? await store.read((tx) => withoutIssuedKeys(tx, upload.name))
      : upload.name;
  const name = cut(oneLine(clean(given)).replace(/[/\\]/g, "_"), limits.titleLength) || "file";
  const readable = /^(text|message)\/|[/+](json|xml)$/.test(type) || /\.(txt|csv|tsv|md|log|json|eml)$/i.test(name);
  return { name, type, bytes: readable ? bytesWithoutKeys(store, piecesOf(upload)) : piecesOf(upload) };
}

function piecesOf({ bytes }: Upload): AsyncIterable<Uint8Array> {
  return bytes instanceof Uint8Array ? inPieces(bytes) : bytes;
}

export async function keepFiles({ tx, now }: Scene, files: FileRef[], by: Member): Promise<void> {
  await tx.blobs.keep(files.map(({ id }) => id));
  await tx.files.add(files, by, now);
}

export async function findFiles(scene: Scene, ids: string[] | null | undefined): Promise<FileRef[] | Refused> {
  const wanted = [...new Set(ids)];
  const found = await filesInSight(scene, wanted);
  const lacking = wanted.find((id) => !found.some((file) => file.id === id));
  if (lacking === undefined) return wanted.flatMap((id) => found.filter((file) => file.id === id));
  return refuse("invalid", `files: there is no file "${cut(oneLine(lacking), 40)}". Upload it first.`, { offers: [] });
}

export async function openFile(gateway: Gateway, caller: Caller, id: string): Promise<Download | Refused> {
  const files = await readAsMemberOrGuest(gateway, caller, (scene) => filesInSight(scene, [id]));
  return isRefused(files) ? files : download(gateway, files);
}

/** Opens a file for whoever has a link from a card. */
export async function openLink(
  gateway: Gateway,
  id: string,
  expires: number,
  signature: string,
): Promise<Download | Refused> {
  const [secret, files] = await gateway.store.read(
    async (tx) => [await tx.facts.find("secret"), await tx.files.find([id])] as const,
  );
  if (!secret || !sameSecret(signature, linkSignature(secret, id, expires))) {
    return refuse("forbidden", "This link is not valid. Check that it was copied whole.");
  }
  if (expires * units.SECOND < gateway.now().getTime()) {
    return refuse("forbidden", 'This link has expired. Reply "history" to the card to get a new one.');
  }
  return download(gateway, files);
}

function download({ store }: Gateway, [file]: FileRef[]): Download | Refused {
  return file ? { ...file, chunks: streamBlob(store, file.id) } : refuse("not_found", "There is no such file.");
}
