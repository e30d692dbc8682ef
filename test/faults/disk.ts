// The folder that holds the database, and a way to run out of room in it.

import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, chmodSync, mkdtempSync, readFileSync, rmSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";

/** A tmpfs takes memory only for what it holds. */
const ROOMY = "size=8g";
const MB = 1024 * 1024;

/** A file system of its own. Where mounting is refused, a limit on the size of files stands in for a full one. */
export function openDisk() {
  const folder = mkdtempSync("/tmp/intray-disk-");
  // PostgreSQL runs as nobody.
  chmodSync(folder, 0o755);
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `${ROOMY},mode=755`, "tmpfs", folder]).status === 0;
  return {
    folder,
    ...(mounted ? ownFileSystem(folder) : fileSizeLimit()),
    remove() {
      if (mounted) execFileSync("umount", ["--lazy", folder]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function ownFileSystem(folder) {
  const filler = join(folder, "filler");
  const resize = (size) => execFileSync("mount", ["-o", `remount,${size}`, folder]);
  return {
    means: "ENOSPC on a tmpfs",
    fill() {
      const { blocks, bfree, bsize } = statfsSync(folder);
      resize(`size=${(blocks - bfree) * bsize + 64 * MB}`);
      try {
        for (;;) appendFileSync(filler, Buffer.alloc(MB));
      } catch (error) {
        if (error.code !== "ENOSPC") throw error;
      }
    },
    free() {
      rmSync(filler, { force: true });
      resize(ROOMY);
    },
  };
}

function fileSizeLimit() {
  let writer = null;
  function limit(bytes) {
    const owner = statSync(`/proc/${writer}`, { throwIfNoEntry: false });
    if (!owner) return;
    const set = (pid) =>
      spawnSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`], { uid: owner.uid, gid: owner.gid });
    set(writer);
    childrenOf(writer).forEach(set);
  }
  return {
    means: "a limit on file size, since mounting was refused",
    /** `pid` is the process that writes the database, itself or by its children. */
    fill(pid) {
      writer = pid;
      limit(0);
    },
    free: () => limit("unlimited"),
  };
}

/** None if the process has ended, as PostgreSQL may at any moment on a full disk. */
function childrenOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return [];
    throw error;
  }
}
