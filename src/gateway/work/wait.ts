import { units } from "../../limits.ts";

/** Shared, since each new reason for an abort captures a stack trace. */
export const NO_WAIT = AbortSignal.abort();

/** The requests that are waiting for work. Each ends at its time, when its client hangs up, or when the server stops. */
export class Waits {
  readonly #open = new Set<() => void>();
  #ended = false;

  async upTo<Result>(
    seconds: number,
    request: AbortSignal,
    work: (waiting: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (seconds === 0 || this.#ended || request.aborted) return work(NO_WAIT);
    const waiting = new AbortController();
    const end = (): void => waiting.abort(NO_WAIT.reason);
    const timer = setTimeout(end, seconds * units.SECOND);
    request.addEventListener("abort", end);
    this.#open.add(end);
    try {
      return await work(waiting.signal);
    } finally {
      clearTimeout(timer);
      request.removeEventListener("abort", end);
      this.#open.delete(end);
    }
  }

  endAll(): void {
    this.#ended = true;
    for (const end of this.#open) end();
  }
}
