// Sends the client's requests, with timeouts and retries.

import type { Problem } from "./types.ts";

/** A refusal by the gateway, or a fault in it. */
export class IntrayError extends Error {
  override name = "IntrayError";
  readonly code: Problem["code"];
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.detail);
    this.code = problem.code;
    this.problem = problem;
  }
}

export type Options = {
  /** Where the gateway listens, as in `http://127.0.0.1:8080`. */
  url: string;
  token: string;
  /** How often a request is repeated after a lost connection, a 429, a 502, a 503 or a 504. The default is 3. */
  retries?: number;
  /**
   * Called with the error before each retry. Without it, `watch` says nothing while it waits for a gateway that is
   * down.
   */
  onRetry?: (error: unknown) => void;
};

export type Call = { body?: object; query?: object; signal?: AbortSignal; retries?: number };

const worthRetrying = [429, 502, 503, 504];
const LONGEST_PAUSE = 30_000;
/** A request with no answer after this long counts as lost. It is longer than the longest `wait`. */
const ANSWER_TIME = 90_000;

/** Every POST has an idempotency key, so a retry is never applied twice. */
export async function request<Result>(
  options: Options,
  method: string,
  path: string,
  call: Call,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const { body, query = {}, signal, retries = options.retries ?? 3 } = call;
  const url = new URL(`${options.url.replace(/\/+$/, "")}${path}`);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  const headers = new Headers({ Authorization: `Bearer ${options.token}` });
  if (method === "POST") headers.set("Idempotency-Key", crypto.randomUUID());
  if (body && !(body instanceof FormData)) headers.set("Content-Type", "application/json");
  const init = { method, headers, body: body instanceof FormData ? body : JSON.stringify(body) };

  for (let tries = 0; ; tries++) {
    let pause = Math.min(250 * 2 ** tries, LONGEST_PAUSE);
    try {
      return await within(ANSWER_TIME, signal, async (limited) => {
        const response = await fetch(url, { ...init, signal: limited });
        if (response.ok) return read(response);
        pause = Math.max(pause, 1000 * (Number(response.headers.get("Retry-After")) || 0));
        throw new IntrayError(await problemOf(response));
      });
    } catch (error) {
      const final =
        error instanceof IntrayError ? !worthRetrying.includes(error.problem.status) : error instanceof SyntaxError;
      if (final || signal?.aborted || tries >= retries) throw error;
      options.onRetry?.(error);
    }
    await within(
      pause,
      signal,
      (over) => new Promise((resolve) => (over.aborted ? resolve(null) : over.addEventListener("abort", resolve))),
    );
    signal?.throwIfAborted();
  }
}

/** Gives `work` a signal that is aborted after this time, or with `outer`. */
async function within<Result>(
  milliseconds: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const inner = new AbortController();
  const abort = (): void => inner.abort(outer?.reason);
  const timer = setTimeout(abort, milliseconds);
  outer?.addEventListener("abort", abort);
  if (outer?.aborted) abort();
  try {
    return await work(inner.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

// An error may come from a proxy and not be problem+json, in which case a Problem is made up for it.
async function problemOf(response: Response): Promise<Problem> {
  if (response.headers.get("Content-Type")?.includes("problem+json")) return (await response.json()) as Problem;
  await response.body?.cancel();
  return {
    status: response.status,
    code: "unavailable",
    detail: `${response.url} answered ${response.status}, and not as Intray would.`,
  };
}
