// Checks for work when there is none.

import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { multiply } from "../multiply.mjs";
import { clock, median, repeated, timed } from "./measure.ts";
import { withProgram } from "./program.ts";

const MADE = 100;
const LINES_A_TASK = 10;
const CLIENTS = 1000;
/** The longest wait that a client can ask for, in seconds. */
const WAIT = 55;

/** Lends `work` a function that times one check, by an agent that holds a fiftieth of the tasks. */
function withList(stage, tasks, work) {
  return withProgram(stage, async (program) => {
    await program.handOverAll(MADE);
    await stage.sink.has(MADE);
    const note = (n) => program.http("muse", "POST", `/v1/tasks/T-${(n % MADE) + 1}/notes`, { note: `Also see ${n}.` });
    await repeated(MADE * (LINES_A_TASK - 1), note);
    await program.stop();
    multiply(new Database(program.database), tasks / MADE);
    await program.start({ name: `empty-check-${tasks}` });
    const check = async () => {
      const page = await program.http("agent0", "GET", `/v1/tasks?assignedTo=me&since=c${tasks * LINES_A_TASK}`);
      if (page.tasks.length > 0 || page.cursor !== `c${tasks * LINES_A_TASK}`)
        throw new Error("The check is not empty");
    };
    return work(() => timed(check));
  });
}

export function emptyCheck(stage) {
  return withList(stage, 1000, (checkSmall) =>
    withList(stage, 100_000, async (checkLarge) => {
      const pairs = (await repeated(3000, async () => [await checkSmall(), await checkLarge()])).slice(1000);
      const [small, large] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return {
        work: "An empty check, with 100,000 tasks and a million lines",
        figure: `${large.toFixed(2)} ms, with 1,000 tasks ${small.toFixed(2)} ms: ${(large / small).toFixed(2)}`,
        detail: `medians of ${pairs.length}, taken in turn`,
        target: "at most 1.5",
        met: large / small <= 1.5,
      };
    }),
  );
}

/** Each client is a member of its own. Their waits end at times spread evenly, and each asks again at once. */
export function idle(stage) {
  return withProgram(stage, async (program) => {
    await repeated(CLIENTS, (n) => program.hire(`client${n}`));
    await program.restart({ name: "idle" });
    let going = true;
    let answers = 0;
    const clients = Array.from({ length: CLIENTS }, async (_, n) => {
      await setTimeout(n);
      for (let wait = (n % WAIT) + 1; going; wait = WAIT) {
        await program.http(`client${n}`, "GET", `/v1/tasks?assignedTo=me&since=c0&wait=${wait}`);
        answers++;
      }
    });
    const ended = Promise.all(clients);
    await Promise.race([setTimeout(WAIT * 1000), ended]);
    const before = { at: clock(), cpu: program.cpuTime(), answers };
    await Promise.race([setTimeout(WAIT * 1000), ended]);
    const share = ((program.cpuTime() - before.cpu) / (clock() - before.at)) * 100;
    const detail = `over ${WAIT} s, in which ${answers - before.answers} waits ended and began again`;
    going = false;
    await Promise.all([program.stop(), ended]);
    const figure = `${share.toFixed(2)}% of a core`;
    return { work: "Idle, with 1,000 clients waiting", figure, detail, target: "under 1%", met: share < 1 };
  });
}
