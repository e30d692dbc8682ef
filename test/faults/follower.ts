// An agent that knows the list only from following `since`.

/** Small, so that a burst of changes takes several pages. */
const PAGE = 7;

export const lineOf = ({ at, by, type, status, note }) => JSON.stringify({ at, by, type, status, note });

export async function startFollower(client, ledger) {
  let { cursor } = await client.get("/v1/tasks");
  let stopping = null;
  let following = null;

  async function check(wait, init) {
    const page = await client.get(`/v1/tasks?since=${cursor}&limit=${PAGE}&wait=${wait}`, init);
    for (const { notes = [], ...task } of page.tasks) {
      follower.tasks.set(task.id, task);
      for (const line of notes) follower.lines.add(`${task.id} ${lineOf(line)}`);
    }
    cursor = page.cursor;
    return page.more;
  }

  async function follow(signal) {
    try {
      for (;;) await check(30, { signal });
    } catch (error) {
      if (!signal.aborted) ledger.troubles.push(`The follower gave up: ${error.message}`);
    }
  }

  const follower = {
    /** Each task as it was last seen. */
    tasks: new Map(),
    lines: new Set(),
    resume() {
      stopping = new AbortController();
      following = follow(stopping.signal);
    },
    async pause() {
      stopping.abort();
      await following;
    },
    async catchUp() {
      await follower.pause();
      while (await check(0));
    },
  };
  follower.resume();
  return follower;
}
