import { setTimeout } from "node:timers/promises";
import type { Gateway } from "../gateway/gateway.ts";
import { startFromBackup } from "../gateway/operate/restore.ts";
import { taskId } from "../tasks/task.ts";

/** If the database is a backup, starts from it and says so. Call it before any mail is read or sent. */
export async function startIfBackup(gateway: Gateway): Promise<void> {
  const restore = await startFromBackup(gateway);
  if (!restore) return;
  const { takenAt, nextTask, heldOutgoing, holdsUntil } = restore;
  gateway.log.warn({ takenAt, nextTask: taskId(nextTask), heldOutgoing }, "Starting from a backup");
  console.log(`Starting from a backup${takenAt ? ` taken at ${takenAt}` : ""}. The next task is ${taskId(nextTask)}.
Its queued mail (${heldOutgoing}) and the mail that has arrived since are held for an owner:

  npx intray mail list --fate held --state waiting
  npx intray mail release <id>
  npx intray mail discard <id>
`);
  await setTimeout(Math.max(0, holdsUntil.getTime() - gateway.now().getTime()));
}
