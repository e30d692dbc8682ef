// Our statuses and topics, as A2A's states and contexts.

import { TaskState } from "@a2a-js/sdk";
import { type Reason, reasons, type Status, statuses } from "../tasks/task.ts";
import type { TaskView } from "../tasks/wire/outputs.ts";

type Standing = { status: Status; reason?: Reason | null };

const stateOfStatus = {
  open: TaskState.TASK_STATE_SUBMITTED,
  in_progress: TaskState.TASK_STATE_WORKING,
  need_review: TaskState.TASK_STATE_INPUT_REQUIRED,
  blocked: TaskState.TASK_STATE_INPUT_REQUIRED,
  done: TaskState.TASK_STATE_COMPLETED,
} satisfies Record<Status, TaskState>;

const stateOfReason = {
  approval: TaskState.TASK_STATE_INPUT_REQUIRED,
  silent: TaskState.TASK_STATE_INPUT_REQUIRED,
  question: TaskState.TASK_STATE_INPUT_REQUIRED,
  answered: TaskState.TASK_STATE_INPUT_REQUIRED,
  declined: TaskState.TASK_STATE_REJECTED,
  undeliverable: TaskState.TASK_STATE_FAILED,
  cancelled: TaskState.TASK_STATE_CANCELED,
} satisfies Record<Reason, TaskState>;

/** A2A §4.1.3. */
const terminal = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_REJECTED,
  TaskState.TASK_STATE_FAILED,
];

export function stateOf({ status, reason }: Standing): TaskState {
  return reason ? stateOfReason[reason] : stateOfStatus[status];
}

export function standingsOf(state: TaskState): Required<Standing>[] {
  const all = statuses.flatMap((status) => [null, ...reasons].map((reason) => ({ status, reason })));
  return all.filter((standing) => stateOf(standing) === state);
}

export function hasEnded(standing: Standing): boolean {
  return terminal.includes(stateOf(standing));
}

/** A2A §3.2.2: a blocking send returns at a terminal or an interrupted state. */
export function isAtRest(standing: Standing): boolean {
  return hasEnded(standing) || stateOf(standing) === TaskState.TASK_STATE_INPUT_REQUIRED;
}

/** A task as it is shown in answer to one request. `contextId` is its context as that request spelt it. */
export type Shown = TaskView & { contextId?: string };

/** A context is a topic. A task with no topic uses its own id, in lower case so that it can be a later task's topic. */
export function contextIdOf({
  id,
  topic,
  contextId,
}: {
  id: string;
  topic?: string | null;
  contextId?: string;
}): string {
  return contextId || (topic ?? id.toLowerCase());
}
