// Members who wait for work that never comes.

import { setTimeout } from "node:timers/promises";
import { repeated } from "./measure.ts";

export const CLIENTS = 1000;
/** The longest wait that a client can ask for, in seconds. */
export const WAIT = 55;

export const hireCrowd = (program) => repeated(CLIENTS, (n) => program.hire(`client${n}`));

/**
 * All first wait together. After that their waits end at times spread evenly, and each asks again at once. Gives the
 * way to stop asking, which throws if a request has failed.
 */
export async function startCrowd(program, url = program.url) {
  const failures = [];
  let going = true;
  for (let n = 0; n < CLIENTS; n++) {
    let cursor = "";
    const ask = async (wait) => {
      ({ cursor } = await program.http(
        `client${n}`,
        "GET",
        `${url}/v1/tasks?assignedTo=me&since=${cursor}&wait=${wait}`,
      ));
    };
    const client = async () => {
      for (const wait of [WAIT, (n % WAIT) + 1]) await ask(wait);
      while (going) await ask(WAIT);
    };
    await ask(0);
    client().catch((error) => going && failures.push(error));
    await setTimeout(1);
  }
  return () => {
    going = false;
    if (failures.length > 0) throw failures[0];
  };
}
