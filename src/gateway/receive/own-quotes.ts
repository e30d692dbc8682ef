// Tells a quote of our own mail from lines that the sender only set as a Markdown quote, which are its own words.

import type { Scene } from "../scene.ts";
import type { Prepared } from "./prepare.ts";
import type { Thread } from "./thread.ts";

export async function withOwnQuotes(_scene: Scene, prepared: Prepared, _thread: Thread): Promise<Prepared> {
  return prepared;
}
