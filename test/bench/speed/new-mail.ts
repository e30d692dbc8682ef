// From Dovecot's word of a new mail to a client that waits. Dovecot's own half second before that word is left out.

import { connect, createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { listen } from "../../support/proxy.ts";
import { clock, repeated } from "./measure.ts";
import { withProgram } from "./program.ts";
import { reply, withMailbox } from "./replies.ts";
import { delayRow } from "./rows.ts";

const WARM_UP = 20;
const MAILS = WARM_UP + 100;
/** Long enough for a client to be back in IDLE. */
const QUIET = 100;

/** Passes IMAP through, and notes when the server says EXISTS. */
async function startTap(target) {
  const signals = [];
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: "127.0.0.1", port: target, noDelay: true });
    upstream.on("data", (bytes) => / EXISTS\r\n/.test(bytes) && signals.push(clock()));
    for (const socket of [client, upstream]) socket.on("error", () => {}).unref();
    client.pipe(upstream).pipe(client);
  });
  return { signals, port: await listen(server.unref()) };
}

export function newMail(stage) {
  return withProgram(stage, async (program) => {
    const tap = await startTap(stage.imapPort);
    await program.handOverAll(MAILS);
    await stage.sink.has(MAILS);
    await program.restart({ name: "new-mail", imapPort: tap.port });

    /** `wait` resolves with the moment at which its client had the mail. */
    const delays = (address, wait) =>
      withMailbox(stage, address, (append) =>
        repeated(MAILS, async (n) => {
          const card = stage.sink.mails[n];
          const waiting = wait(card);
          await setTimeout(n === 0 ? 10 * QUIET : QUIET);
          tap.signals.length = 0;
          await append(reply(card, address));
          return (await waiting) - tap.signals[0];
        }),
      );

    let { cursor } = await program.http("muse", "GET", "/v1/tasks?limit=500");
    const ours = await delays(program.address, async (card) => {
      const page = await program.http("muse", "GET", `/v1/tasks?handedBy=me&wait=30&since=${cursor}`);
      if (page.tasks[0]?.id !== card.task || page.tasks[0].status !== "done") throw new Error("A reply was missed");
      cursor = page.cursor;
      return clock();
    });
    const address = `bare-${program.address}`;
    const bare = await delays(address, () => stage.bare("fetchNext", { port: tap.port, address }));
    return delayRow("New-mail signal to a waiting HTTP client", ours.slice(WARM_UP), bare.slice(WARM_UP), 25);
  });
}
