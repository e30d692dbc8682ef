import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/** Milliseconds on a clock that all processes of this machine share. */
export const clock = () => Number(process.hrtime.bigint()) / 1e6;

/** Milliseconds, of all the threads of a process. Linux counts them in tens. */
export function cpuTime(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

export function percentile(values, share) {
  return values.toSorted((one, other) => one - other)[Math.ceil(values.length * share) - 1];
}

export const median = (values) => percentile(values, 0.5);

export async function timed(work) {
  const start = clock();
  await work();
  return clock() - start;
}

/** The results of `count` calls, one after another. */
export async function repeated(count, work) {
  const results = [];
  for (let n = 0; n < count; n++) results.push(await work(n));
  return results;
}

export async function until(what, check, patience = 300_000) {
  for (const end = clock() + patience; !(await check()); await setTimeout(20)) {
    if (clock() > end) throw new Error(`Gave up waiting for ${what}`);
  }
}

/**
 * Starts a request every 10 ms while `work` runs, and gives the time that each took. None waits for the one before,
 * so a pause counts against every request that it holds up.
 */
export async function probed(request, work) {
  const times = [];
  const timer = setInterval(() => times.push(timed(() => request(times.length))), 10);
  try {
    await work();
  } finally {
    clearInterval(timer);
  }
  return Promise.all(times);
}
