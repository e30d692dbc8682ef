// Checks for work when there is none.

import { setTimeout } from "node:timers/promises";
import Database from "better-sqlite3";
import { multiply } from "../multiply.mjs";
import { hireCrowd, startCrowd, WAIT } from "./crowd.ts";
import { clock, cpuTime, median, repeated, timed } from "./measure.ts";
import { withProgram } from "./program.ts";

const MADE = 100;
const LINES_A_TASK = 10;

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

/** The share of a core, in per cent, that each of these processes uses in the next `seconds`. */
async function shares(pids, seconds) {
  const before = { at: clock(), cpu: pids.map(cpuTime) };
  await setTimeout(seconds * 1000);
  return pids.map((pid, at) => ((cpuTime(pid) - before.cpu[at]) / (clock() - before.at)) * 100);
}

/** As many clients do the same to a bare server. */
export function idle(stage) {
  return withProgram(stage, async (program) => {
    await hireCrowd(program);
    await program.restart({ name: "idle" });
    const bare = await stage.bare("serveWaits");
    const crowds = await Promise.all([startCrowd(program), startCrowd(program, bare.url)]);
    const pids = [program.child.pid, bare.pid];
    await setTimeout(5000);
    const [still] = await shares(pids, WAIT - 15);
    await setTimeout(15_000);
    const [renewing, floor] = await shares(pids, WAIT);
    for (const stop of crowds) stop();
    stage.renewBare();
    return {
      work: "Idle, with 1,000 clients waiting",
      figure: `${still.toFixed(2)}% of a core; ${renewing.toFixed(2)}% as each asks again every ${WAIT} s`,
      detail: `a bare node:http server, asked as often: ${floor.toFixed(2)}%`,
      target: "under 1%, in both",
      met: still < 1 && renewing < 1,
    };
  });
}
