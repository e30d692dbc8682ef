import { randomUUID } from "node:crypto";
import { topics } from "../../store/queries/base.ts";
import type { Gateway } from "../gateway.ts";

/** Tells an open page that it may be out of date, without reading the database. */
export class Changes {
  readonly #waiting = new Set<() => void>();
  #version: string = randomUUID();

  constructor({ store }: Gateway) {
    for (const topic of topics) {
      store.listen(topic, () => {
        this.#version = randomUUID();
        for (const wake of this.#waiting) wake();
      });
    }
  }

  /** Take it before reading what a page shows, so that a change in between is not missed. */
  get version(): string {
    return this.#version;
  }

  /** Resolves once `version` is out of date, or `waiting` is aborted. */
  async after(version: string | undefined, waiting: AbortSignal): Promise<void> {
    if (version !== this.#version || waiting.aborted) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        this.#waiting.delete(wake);
        resolve();
      };
      this.#waiting.add(wake);
      waiting.addEventListener("abort", wake);
    });
  }
}
