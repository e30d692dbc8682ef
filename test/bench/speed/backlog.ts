// Replies that came while the program was stopped.

import { clock, median, probed, repeated, until } from "./measure.ts";
import { withProgram } from "./program.ts";
import { reply, withMailbox } from "./replies.ts";
import { everydayRequests } from "./requests.ts";
import { httpRow, rateRow } from "./rows.ts";

const USUAL = 5000;
const LARGE = 50_000;

/** Stops the program, answers `count` cards, and lends `work` a function that starts it and waits for the last. */
function withBacklog(stage, count, work) {
  return withProgram(stage, async (program) => {
    await program.handOverAll(count);
    await stage.sink.has(count);
    const cards = stage.sink.mails.slice();
    const request = await everydayRequests(program);
    await program.stop();
    await withMailbox(stage, program.address, (append) =>
      repeated(count, (n) => append(reply(cards[n], program.address))),
    );

    const last = `/v1/tasks/${cards.at(-1).task}`;
    const drained = () => until("the backlog", async () => (await program.http("muse", "GET", last)).status === "done");
    const result = await work({ program, drained, request });
    const done = await countDone(program);
    if (done !== count) throw new Error(`${done} of ${count} replies were applied`);
    return result;
  });
}

async function countDone(program, since = "") {
  const { tasks, cursor, more } = await program.http("owner", "GET", `/v1/tasks?status=done&limit=500&since=${since}`);
  return tasks.length + (more ? await countDone(program, cursor) : 0);
}

function drain(stage, count) {
  return withBacklog(stage, count, async ({ program, drained }) => {
    // The first reading warms Dovecot's index and the floor's code. Intray gets a new process, and no such start.
    const mailbox = { port: stage.imapPort, address: program.address };
    const floor = (await repeated(count === USUAL ? 2 : 1, () => stage.bare("read", mailbox))).at(-1);
    const startedAt = await program.start({ name: `backlog-${count}` });
    await drained();
    const rate = (count / (clock() - startedAt)) * 1000;
    return { rate, floor, memory: program.peakMemory(), cpu: program.cpuTime() / count };
  });
}

/** The large backlog is compared with these same runs. */
function usualRuns(stage) {
  stage.usualRuns ??= repeated(stage.runs, () => drain(stage, USUAL));
  return stage.usualRuns;
}

export async function backlog(stage) {
  return rateRow("Apply a backlog of 5,000 replies", await usualRuns(stage));
}

export async function largeBacklog(stage) {
  const before = median((await usualRuns(stage)).map(({ rate }) => rate));
  const { rate, floor, memory } = await drain(stage, LARGE);
  return {
    work: "Apply a backlog of 50,000 replies",
    figure: `${rate.toFixed(0)}/s, ${(rate / before).toFixed(2)} of the rate at 5,000; ${memory.toFixed(0)} MB`,
    detail: `floor ${floor.toFixed(0)}/s: ${(rate / floor).toFixed(2)}`,
    target: "0.8 or more, under 250 MB",
    met: rate / before >= 0.8 && memory < 250,
  };
}

export async function httpInBacklog(stage) {
  const runs = await repeated(stage.runs, () =>
    withBacklog(stage, USUAL, async ({ program, drained, request }) => {
      await program.start({ name: "http-in-backlog" });
      return probed(request, drained);
    }),
  );
  return httpRow("HTTP while a backlog drains", runs.flat());
}
