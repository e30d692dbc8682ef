import { backoff } from "../../backoff.ts";
import { units } from "../../limits.ts";
import type { Gateway, Health, Post } from "../gateway.ts";
import type { Failure } from "../ports.ts";
import { Acceptances } from "./acceptances.ts";
import { storedWords } from "./outcome.ts";
import { sendMail } from "./send-mail.ts";

/** Soon enough that mail flows shortly after the server is back, and rare enough not to get the account locked. */
const LONGEST_PAUSE = 30 * units.SECOND;

/** Works through the queue, and backs off as a whole while the server takes nothing. */
export class Sender {
  readonly #gateway: Gateway;
  readonly #post: Post;
  readonly #health: Health;
  readonly #accepted: Acceptances;
  #failures = 0;
  #pausedUntil = new Date(0);

  constructor(gateway: Gateway, post: Post, health: Health) {
    this.#gateway = gateway;
    this.#post = post;
    this.#health = health;
    this.#accepted = new Acceptances(gateway);
  }

  /** Gives when to call again, or null if nothing waits. */
  async step(): Promise<Date | null> {
    if (this.#gateway.now() < this.#pausedUntil) return this.#pausedUntil;
    const { transport } = this.#post;
    // One login finds out whether the server is back. If not, the mail fails with the same words, unsent.
    const failure = this.#health.smtp === "ok" ? null : await transport.check();
    const down: Failure | null = failure && { ...failure, failed: "server" };
    const post = down ? { ...this.#post, transport: { ...transport, send: async () => down } } : this.#post;
    const { next, server } = await sendMail(this.#gateway, post, this.#accepted);
    const words = down?.words ?? (typeof server === "object" ? server.down : undefined);
    if (words !== undefined) return this.#pause(words);
    this.#health.smtp = "ok";
    if (server === "ok" || next === null) this.#failures = 0;
    return next;
  }

  #pause(words: string): Date {
    const retryInMs = backoff(this.#failures++, LONGEST_PAUSE);
    this.#health.smtp = "failing";
    this.#gateway.log.warn({ words: storedWords(words), retryInMs }, "Cannot send mail");
    this.#pausedUntil = new Date(this.#gateway.now().getTime() + retryInMs);
    return this.#pausedUntil;
  }
}
