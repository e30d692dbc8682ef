// The A2A methods, answered from the task list. The SDK's own handler follows an executor that it runs itself, and our
// tasks change outside any request, so we supply the handler.

import type {
  AgentCard,
  CancelTaskRequest,
  GetTaskRequest,
  ListTasksRequest,
  ListTasksResponse,
  Message,
  SendMessageRequest,
  StreamResponse,
  SubscribeToTaskRequest,
  Task,
} from "@a2a-js/sdk";
import {
  PushNotificationNotSupportedError,
  TaskNotCancelableError,
  UnsupportedOperationError,
} from "@a2a-js/sdk/errors";
import type { A2ARequestHandler } from "@a2a-js/sdk/server";
import type { Caller } from "../gateway/caller.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { replyToTask } from "../gateway/work/change.ts";
import { listHandoffs } from "../gateway/work/list.ts";
import { showTask } from "../gateway/work/show.ts";
import { type Refused, refuse } from "../tasks/refusal.ts";
import { validate } from "../tasks/wire/inputs.ts";
import type { TaskView } from "../tasks/wire/outputs.ts";
import { must, presentable } from "./errors.ts";
import { eventsBetween } from "./events.ts";
import { listInput, oneTaskInput, sendInput } from "./inputs.ts";
import { asA2aTask } from "./render.ts";
import { hasEnded, isAtRest, type Shown, standingsOf } from "./state.ts";
import { ended, takeMessage } from "./take-message.ts";

export type Visit = {
  caller: Caller;
  card: AgentCard;
  /** Where the client reaches this gateway. */
  origin: string;
  /** Gives the task when it has changed, or null once the client has hung up or the server stops. */
  nextChange(known: TaskView): Promise<TaskView | null | Refused>;
};

/** The handler that stands for one member during one request. */
export function createAgent(gateway: Gateway, { caller, card, origin, nextChange }: Visit): A2ARequestHandler {
  const show = async (id: string): Promise<TaskView> => must(await showTask(gateway, caller, id));

  async function take(request: SendMessageRequest): Promise<Shown> {
    must(validate(sendInput, request));
    if (request.configuration?.taskPushNotificationConfig) noPush();
    const taken = await takeMessage(gateway, caller, card.name, request.message as Message);
    // A retry gets the first try's answer, and the task may have moved since, so read the task again.
    return { ...(await show(taken.id)), gaps: taken.gaps, contextId: request.message?.contextId };
  }

  async function changeTo(task: Shown): Promise<Shown | null> {
    const changed = must(await nextChange(task));
    return changed && { ...changed, contextId: task.contextId };
  }

  async function send(request: SendMessageRequest): Promise<Task> {
    let task = await take(request);
    while (!request.configuration?.returnImmediately && !isAtRest(task)) {
      const changed = await changeTo(task);
      // The wait was cut short. An error would invite the client to send the work again, so return the task as it is.
      if (!changed) break;
      task = changed;
    }
    return asA2aTask(task, origin, request.configuration?.historyLength);
  }

  async function* follow(
    start: () => Promise<Shown>,
    isLast: typeof isAtRest,
    historyLength?: number,
  ): AsyncGenerator<StreamResponse, void, undefined> {
    try {
      let task = await start();
      yield { payload: { $case: "task", value: asA2aTask(task, origin, historyLength) } };
      for (let over = isLast(task); !over; ) {
        const changed = await changeTo(task);
        if (!changed) return;
        over = yield* eventsBetween(task, changed, origin, isLast);
        task = changed;
      }
    } catch (error) {
      fail(error);
    }
  }

  /** A2A §3.1.6: only a task that has not ended can be subscribed to. */
  async function unended(request: SubscribeToTaskRequest): Promise<TaskView> {
    const task = await show(must(validate(oneTaskInput, request)).id);
    return must(hasEnded(task) ? refuse("invalid_move", `${task.id} has ended. GetTask gives its result.`) : task);
  }

  async function get(request: GetTaskRequest): Promise<Task> {
    const { id, historyLength } = must(validate(oneTaskInput, request));
    return asA2aTask(await show(id), origin, historyLength);
  }

  async function list(request: ListTasksRequest): Promise<ListTasksResponse> {
    const query = must(validate(listInput, request));
    const page = await listHandoffs(gateway, caller, {
      to: card.name,
      topic: query.contextId.toLowerCase(),
      standings: query.status ? standingsOf(query.status) : undefined,
      changedSince: query.statusTimestampAfter ? new Date(query.statusTimestampAfter) : undefined,
      before: query.pageToken ? Number(query.pageToken) : undefined,
      limit: query.pageSize,
    });
    const { tasks, total, next } = must(page);
    const shown = tasks.map((task) => asA2aTask({ ...task, contextId: query.contextId }, origin, query.historyLength));
    return {
      tasks: query.includeArtifacts ? shown : shown.map((task) => ({ ...task, artifacts: [] })),
      nextPageToken: `${next ?? ""}`,
      pageSize: query.pageSize,
      totalSize: total,
    };
  }

  async function cancel(request: CancelTaskRequest): Promise<Task> {
    const { id } = must(validate(oneTaskInput, request));
    const input = { status: "done", reason: "cancelled", note: "Cancelled over A2A." } as const;
    // A2A §3.3.1: cancelling again is no error.
    const objection: typeof ended = (task) => (task.reason === "cancelled" ? null : ended(task));
    return asA2aTask(must(await replyToTask(gateway, caller, id, input, objection), TaskNotCancelableError), origin);
  }

  function fail(error: unknown): never {
    throw presentable(error, gateway.log);
  }

  return {
    getAgentCard: async () => card,
    sendMessage: (request) => send(request).catch(fail),
    sendMessageStream: (request) => follow(() => take(request), isAtRest, request.configuration?.historyLength),
    resubscribe: (request) => follow(() => unended(request), hasEnded),
    getTask: (request) => get(request).catch(fail),
    listTasks: (request) => list(request).catch(fail),
    cancelTask: (request) => cancel(request).catch(fail),
    // A2A §3.3.4 names the error for each capability that the card does not declare.
    getAuthenticatedExtendedAgentCard: () =>
      Promise.reject(new UnsupportedOperationError("There is no extended card.")),
    createTaskPushNotificationConfig: noPush,
    getTaskPushNotificationConfig: noPush,
    listTaskPushNotificationConfigs: noPush,
    deleteTaskPushNotificationConfig: noPush,
  };
}

function noPush(): never {
  throw new PushNotificationNotSupportedError("Subscribe to the task, or ask an owner to set your webhook.");
}
