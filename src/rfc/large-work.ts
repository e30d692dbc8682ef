// Bounds the memory of the whole process. Files are streamed, but a few jobs need a large mail or form in memory whole.
// Those take turns, and each leaves nothing behind for the next to pile onto.

import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Mutex } from "async-mutex";
import { limits, units } from "../limits.ts";

/** Receiving goes at the pace of whoever sends, so it has a lane of its own and cannot hold up reading. */
const lanes = { reading: new Mutex(), receiving: new Mutex() };

/** A sender that stalls loses its turn after this long, though its bytes are still taken. */
const LONGEST_TURN = 20 * units.SECOND;

/** Runs `work` at once if `size` is small. Otherwise it waits until no other large work of that lane is under way. */
export async function whenRoomFor<Result>(
  lane: keyof typeof lanes,
  size: number,
  work: () => Promise<Result>,
): Promise<Result> {
  if (size <= limits.chunkBytes) return work();
  const release = await lanes[lane].acquire();
  const stalled = lane === "receiving" ? setTimeout(release, LONGEST_TURN) : undefined;
  try {
    return await work();
  } finally {
    clearTimeout(stalled);
    freeLargeBuffers();
    release();
  }
}

let collect: ((options: object) => unknown) | undefined;

/** V8 frees a buffer only when it next collects, which a quiet thread may put off while several large ones pile up. */
export function freeLargeBuffers(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc");
  }
  collect?.({ type: "major", execution: "async" });
}
