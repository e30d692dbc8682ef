// Turns a task's new activity lines into the events of an A2A stream.

import type { StreamResponse } from "@a2a-js/sdk";
import type { TaskView } from "../tasks/wire/outputs.ts";
import { artifactsOf, statusMessageOf } from "./render.ts";
import { contextIdOf, type Shown, stateOf } from "./state.ts";

type Standing = Pick<TaskView, "status" | "reason" | "assignedTo">;

/**
 * Yields what happened between two reads of a task, one activity line at a time and in order (A2A §3.5.2), so that the
 * client also sees a state that passed quickly. Returns whether the stream is over.
 */
export function* eventsBetween(
  before: TaskView,
  after: Shown,
  origin: string,
  isLast: (standing: Standing) => boolean,
): Generator<StreamResponse, boolean> {
  const ids = { taskId: after.id, contextId: contextIdOf(after) };
  const sent = new Set(artifactsOf(before, origin).map((artifact) => JSON.stringify(artifact)));
  let standing: Standing = { status: before.status, reason: before.reason, assignedTo: before.assignedTo };
  for (const [at, line] of after.activity.entries()) {
    if (at < before.activity.length) continue;
    if (line.status && line.assignedTo) {
      standing = { status: line.status, reason: line.reason, assignedTo: line.assignedTo };
    }
    // Artifacts go first, since a client may stop reading at the status.
    for (const artifact of artifactsOf({ ...after, ...standing, activity: after.activity.slice(0, at + 1) }, origin)) {
      if (sent.has(JSON.stringify(artifact))) continue;
      sent.add(JSON.stringify(artifact));
      const value = { ...ids, artifact, append: false, lastChunk: true, metadata: undefined };
      yield { payload: { $case: "artifactUpdate", value } };
    }
    const status = { state: stateOf(standing), message: statusMessageOf(after, at, origin), timestamp: line.at };
    yield { payload: { $case: "statusUpdate", value: { ...ids, status, metadata: { intray: standing } } } };
    if (isLast(standing)) return true;
  }
  return false;
}
