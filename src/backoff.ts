import { units } from "./limits.ts";

/** The milliseconds to wait after a failure that had `earlier` ones before it: a second, doubling up to `longest`. */
export function backoff(earlier: number, longest: number): number {
  return Math.min(units.SECOND * 2 ** earlier, longest);
}
