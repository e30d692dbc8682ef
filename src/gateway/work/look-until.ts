import type { Gateway } from "../gateway.ts";

/** Looks now and after each change to any task, until what it sees is `enough` or `waiting` is aborted. */
export async function lookUntil<Seen>(
  { store }: Gateway,
  waiting: AbortSignal,
  look: (last?: Seen) => Promise<Seen>,
  enough: (seen: Seen) => boolean,
): Promise<Seen> {
  let wake = (_changed: boolean): void => {};
  const onAbort = (): void => wake(false);
  const unlisten = store.listen("tasks", () => wake(true));
  waiting.addEventListener("abort", onAbort);
  try {
    for (let seen: Seen | undefined; ; ) {
      // Made before the look, so that a change during it is not missed.
      const changed = new Promise<boolean>((resolve) => {
        wake = resolve;
      });
      seen = await look(seen);
      if (enough(seen) || waiting.aborted || !(await changed)) return seen;
    }
  } finally {
    unlisten();
    waiting.removeEventListener("abort", onAbort);
  }
}
