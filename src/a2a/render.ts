// A task, as A2A shows it. What A2A has no field for is under `metadata.intray`, as HTTP gives it.

import { type Artifact, type Message, Part, Role, type Task, type TaskStatus } from "@a2a-js/sdk";
import type { FileRef } from "../tasks/task.ts";
import type { ActivityView, TaskView } from "../tasks/wire/outputs.ts";
import { contextIdOf, type Shown, stateOf } from "./state.ts";

export function taskOf(task: Shown, origin: string, historyLength = Infinity): Task {
  const { activity, contextId: _, ...fields } = task;
  const history = activity.flatMap((_, at) => messageOf(task, at, origin) ?? []);
  const latestStatus = activity.findLastIndex((line) => line.status);
  return {
    id: task.id,
    contextId: contextIdOf(task),
    // A2A §3.1.4 orders a list by this time, and ours is ordered by change.
    status: { state: stateOf(task), message: statusMessageOf(task, latestStatus, origin), timestamp: task.updatedAt },
    artifacts: artifactsOf(task, origin),
    history: history.slice(Math.max(0, history.length - historyLength)),
    metadata: { intray: fields },
  };
}

/** The first line is the request itself, which says nothing of how the work stands. */
export function statusMessageOf(task: Shown, at: number, origin: string): TaskStatus["message"] {
  return at > 0 ? messageOf(task, at, origin) : undefined;
}

function messageOf(task: Shown, at: number, origin: string): Message | undefined {
  const line = task.activity[at];
  if (!line) return undefined;
  const { note, report, files = [], ...facts } = line;
  const text = line.type === "created" ? [task.title, note].filter(Boolean).join("\n") : note;
  const parts = [...wordParts({ note: text, report }), ...files.map((file) => filePart(file, origin))];
  if (parts.length === 0) return undefined;
  return {
    messageId: `${task.id}.${at}`,
    taskId: task.id,
    contextId: contextIdOf(task),
    role: line.by === task.askedBy ? Role.ROLE_USER : Role.ROLE_AGENT,
    parts,
    metadata: { intray: facts },
    extensions: [],
    referenceTaskIds: [],
  };
}

/** A2A §3.7: results are artifacts. A review's closing note is the reviewer's, so the doer's answer is one too. */
export function artifactsOf(task: TaskView, origin: string): Artifact[] {
  const delivers = ({ status, reason }: Pick<ActivityView, "status" | "reason">): boolean =>
    status === "need_review" || (status === "done" && !reason);
  const isDoersNote = ({ type, by }: ActivityView): boolean => type === "note" && by === task.doer;
  const moves = task.activity.filter((line) => line.status);
  const latestWork = moves.slice(moves.findLastIndex((line) => !delivers(line)) + 1);
  const delivery = latestWork.find((line) => (line.turnOf ?? line.by) === task.doer);
  // Where the gateway passed the turn, the answer is in the doer's notes since the move before.
  const since = delivery?.turnOf && task.activity.indexOf(moves[moves.indexOf(delivery) - 1] ?? delivery);
  const result = typeof since === "number" ? task.activity.slice(since).find(isDoersNote) : delivery;
  // "Sorry, the link is…" comes as a note after the answer, and is part of it.
  const later = result ? task.activity.slice(task.activity.indexOf(result) + 1) : [];
  const corrections = later.filter(isDoersNote);
  const closing = task.status === "done" && moves.at(-1) !== result ? moves.at(-1) : undefined;
  const answers = task.activity.filter((line) => line.by !== task.askedBy || line === result || line === closing);
  const files = new Map(answers.flatMap((line) => line.files ?? []).map((file) => [file.id, file]));
  return [
    ...noteArtifact("result", "Result", result ? [result, ...corrections] : []),
    ...noteArtifact("closing-note", "Closing note", closing ? [closing] : []),
    ...[...files.values()].map((file) => artifact(file.id, file.name, [filePart(file, origin)])),
  ];
}

function noteArtifact(id: string, name: string, lines: ActivityView[]): Artifact[] {
  const [line] = lines;
  const parts = lines.flatMap(wordParts);
  if (!line || parts.length === 0) return [];
  return [{ ...artifact(id, name, parts), metadata: { intray: { by: line.by, at: line.at } } }];
}

function artifact(artifactId: string, name: string, parts: Part[]): Artifact {
  return { artifactId, name, description: "", parts, metadata: undefined, extensions: [] };
}

function wordParts({ note, report }: Pick<ActivityView, "note" | "report">): Part[] {
  return [
    ...(note ? [Part.fromJSON({ text: note, mediaType: "text/plain" })] : []),
    ...(report ? [Part.fromJSON({ data: { report }, mediaType: "application/json" })] : []),
  ];
}

function filePart({ id, name, type, size }: FileRef, origin: string): Part {
  const url = `${origin}/v1/files/${id}`;
  return Part.fromJSON({ url, filename: name, mediaType: type, metadata: { intray: { size } } });
}
