// Writes a backup or an export safely, by way of a draft file.

import { randomBytes } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { link, mkdir, open, rename } from "node:fs/promises";
import { dirname } from "node:path";

const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Makes a file that only its owner can read. It appears whole or not at all, and never replaces another. */
export async function writeWhole<Result>(path: string, fill: (draft: string) => Promise<Result>): Promise<Result> {
  if (existsSync(path)) throw taken(path);
  const draft = `${path}.${randomBytes(4).toString("hex")}.partial`;
  const discard = (): void => {
    for (const file of [draft, `${draft}-journal`]) rmSync(file, { force: true });
  };
  const interrupted = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  await mkdir(dirname(path), { recursive: true });
  for (const signal of signals) process.once(signal, interrupted);
  try {
    await (await open(draft, "wx", 0o600)).close();
    const result = await fill(draft);
    await flush(draft);
    await publish(draft, path);
    // Windows cannot flush a folder.
    if (process.platform !== "win32") await flush(dirname(path));
    return result;
  } finally {
    for (const signal of signals) process.off(signal, interrupted);
    discard();
  }
}

// A hard link fails if the name has been taken meanwhile, where a rename would overwrite. So a rename is only the
// fallback for file systems with no links.
async function publish(draft: string, path: string): Promise<void> {
  try {
    await link(draft, path);
  } catch {
    if (existsSync(path)) throw taken(path);
    await rename(draft, path);
  }
}

async function flush(path: string): Promise<void> {
  const handle = await open(path, process.platform === "win32" ? "r+" : "r");
  await handle.sync().finally(() => handle.close());
}

function taken(path: string): Error {
  return new Error(`${path} exists already, and is never overwritten. Give a new name.`);
}
