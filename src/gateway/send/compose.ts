import type { Letter } from "../../mail/write/letter.ts";
import { writeLetter } from "../../mail/write/write-letter.ts";
import { readBlob } from "../../store/blobs.ts";
import type { Gateway, Post } from "../gateway.ts";
import { sourceFor } from "../work/show-source.ts";
import type { Gathered } from "./gather.ts";

export async function compose(gateway: Gateway, post: Post, { sheet, attach, source }: Gathered): Promise<Letter> {
  const files: Letter["files"] = [];
  for (const { id, name, type } of attach) files.push({ name, type, bytes: await readBlob(gateway.store, id) });
  const text = source && (await sourceFor(gateway, source, sheet.to));
  return { ...writeLetter({ ...sheet, source: text }, post, gateway.now()), files };
}
