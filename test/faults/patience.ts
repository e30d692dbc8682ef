import { setTimeout as sleep } from "node:timers/promises";

/** Well past the program's longest deadline and its longest pause together, so only what is stuck meets it. */
export const PATIENCE = 240_000;

/** Asks `check` until it gives something, and gives that. */
export async function until(what, check, { signal, every = 20, patience = PATIENCE } = {}) {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(every)) {
    signal?.throwIfAborted();
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}`);
}

/** Calls `work` until it does not throw. */
export async function persist(what, work, options) {
  let last = null;
  const attempt = async () => {
    try {
      return { result: await work() };
    } catch (error) {
      last = error;
    }
  };
  try {
    return (await until(what, attempt, { every: 200, ...options })).result;
  } catch (error) {
    throw options?.signal?.aborted ? error : new Error(`${error.message}: ${last?.message}`);
  }
}
