// Storing the files that members attach or upload, and opening them for a member or a signed link.

import { setImmediate } from "node:timers/promises";
import { limits, units } from "../limits.ts";
import type { Download } from "../rfc/download.ts";
import { joined, streamBlob, writeBlobs } from "../store/blobs.ts";
import { withoutKeys } from "../tasks/keys.ts";
import type { Member } from "../tasks/member.ts";
import { isRefused, type Refused, refuse } from "../tasks/refusal.ts";
import type { FileRef } from "../tasks/task.ts";
import { clean, cut, oneLine } from "../tasks/text.ts";
import { type Caller, readAsMember, writeAsMember } from "./caller.ts";
import type { Gateway } from "./gateway.ts";
import type { Scene } from "./scene.ts";
import { linkSignature, sameSecret } from "./secrets.ts";

export type Upload = { name: string; type: string; bytes: Uint8Array };

export async function addFile(gateway: Gateway, caller: Caller, upload: Upload): Promise<FileRef | Refused> {
  if (upload.bytes.length > limits.fileBytes) {
    return refuse("too_large", `A file may be at most ${limits.fileBytes / units.MB} MB.`);
  }
  const files = await writeFiles(gateway, [upload]);
  return writeAsMember(gateway, caller, async (scene, member) => {
    await keepFiles(scene, files, member);
    return files[0] as FileRef;
  });
}

/** Writes the bytes, outside any transaction. They are cleared away unless `keepFiles` follows. */
export async function writeFiles({ store, now }: Gateway, uploads: Upload[]): Promise<FileRef[]> {
  const safe: Upload[] = [];
  for (const upload of uploads) {
    const type = /^[\w.+-]{1,100}\/[\w.+-]{1,100}/.exec(upload.type.toLowerCase())?.[0] ?? "application/octet-stream";
    const name = cut(oneLine(clean(upload.name)).replace(/[/\\]/g, "_"), limits.titleLength) || "file";
    const readable = /^(text|message)\/|[/+](json|xml)$/.test(type);
    safe.push({ name, type, bytes: readable ? await bytesWithoutKeys(upload.bytes) : upload.bytes });
  }
  const written = await writeBlobs(store, safe, now());
  return written.map(({ blob, name, type, bytes }) => ({ id: blob, name, type, size: bytes.length }));
}

// Latin-1 maps each byte to one character and back, so everything but the keys is unchanged in any charset.
async function bytesWithoutKeys(bytes: Uint8Array): Promise<Buffer> {
  const whole = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const pieces: Buffer[] = [];
  for (let start = 0; start < whole.length; ) {
    const lineEnd = whole.indexOf("\n", start + limits.chunkBytes);
    const end = lineEnd < 0 ? whole.length : lineEnd;
    pieces.push(Buffer.from(withoutKeys(whole.toString("latin1", start, end)), "latin1"));
    start = end;
    await setImmediate();
  }
  return joined(pieces);
}

export async function keepFiles({ tx, now }: Scene, files: FileRef[], by: Member): Promise<void> {
  await tx.blobs.keep(files.map(({ id }) => id));
  await tx.files.add(files, by, now);
}

export async function findFiles({ tx }: Scene, ids: string[] | null | undefined): Promise<FileRef[] | Refused> {
  const wanted = [...new Set(ids)];
  const found = await tx.files.find(wanted);
  const lacking = wanted.find((id) => !found.some((file) => file.id === id));
  if (lacking === undefined) return wanted.flatMap((id) => found.filter((file) => file.id === id));
  return refuse("invalid", `files: there is no file "${cut(oneLine(lacking), 40)}". Upload it first.`, { offers: [] });
}

export async function openFile(gateway: Gateway, caller: Caller, id: string): Promise<Download | Refused> {
  const files = await readAsMember(gateway, caller, ({ tx }) => tx.files.find([id]));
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
