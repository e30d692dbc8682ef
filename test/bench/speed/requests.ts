/** Requests that a server has had before any is timed. */
export const WARM_UP = 300;

/** Gives the nth request of an HTTP agent that checks for work, reads a task and makes one, in turn. */
export async function everydayRequests(program) {
  await program.hire("scout");
  const add = () => program.http("scout", "POST", "/v1/tasks", { title: "Look into the figures", assignTo: "muse" });
  const { id } = await add();
  let { cursor } = await program.http("scout", "GET", "/v1/tasks?assignedTo=me");
  const check = async () => {
    ({ cursor } = await program.http("scout", "GET", `/v1/tasks?assignedTo=me&since=${cursor}`));
  };
  const requests = [check, () => program.http("scout", "GET", `/v1/tasks/${id}`), add];
  return (n) => requests[n % requests.length]();
}
