/** As `Promise.all`, but after a failure it still waits for the rest, so that a retry never meets them under way. */
export async function everyOne<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
