import type { StreamResponse } from "@a2a-js/sdk";
import type { ActivityView, TaskView } from "../tasks/outputs.ts";
import { artifactsOf, statusMessageOf } from "./render.ts";
import { contextIdOf, type Shown, stateOf } from "./state.ts";

/**
 * What happened between two looks at a task, a line at a time and in order (A2A §3.5.2), so that a state which
 * passed quickly is seen too. Gives whether the stream is over.
 */
export function* eventsBetween(
  before: TaskView,
  after: Shown,
  origin: string,
  isLast: (task: TaskView) => boolean,
): Generator<StreamResponse, boolean> {
  const ids = { taskId: after.id, contextId: contextIdOf(after) };
  const sent = new Set(artifactsOf(before, origin).map((artifact) => JSON.stringify(artifact)));
  let then: TaskView = { ...after, ...standingOf(before), assignedBy: before.assignedBy };
  for (const [at, line] of after.activity.entries()) {
    if (at < before.activity.length) continue;
    then = afterLine({ ...then, activity: after.activity.slice(0, at + 1) }, line);
    // Artifacts go first, since a client may stop reading at the status.
    for (const artifact of artifactsOf(then, origin)) {
      if (sent.has(JSON.stringify(artifact))) continue;
      sent.add(JSON.stringify(artifact));
      const value = { ...ids, artifact, append: false, lastChunk: true, metadata: undefined };
      yield { payload: { $case: "artifactUpdate", value } };
    }
    const status = { state: stateOf(then), message: statusMessageOf(after, at, origin), timestamp: line.at };
    yield { payload: { $case: "statusUpdate", value: { ...ids, status, metadata: { intray: standingOf(then) } } } };
    if (isLast(then)) return true;
  }
  return false;
}

function standingOf({ status, reason, assignedTo }: TaskView): Pick<TaskView, "status" | "reason" | "assignedTo"> {
  return { status, reason, assignedTo };
}

function afterLine(task: TaskView, { status, reason, assignedTo, by }: ActivityView): TaskView {
  if (!status || !assignedTo) return task;
  return { ...task, status, reason, assignedTo, assignedBy: assignedTo === task.assignedTo ? task.assignedBy : by };
}
