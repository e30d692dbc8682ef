// A task, as A2A shows it. What A2A has no field for is under `metadata.intray`, as HTTP gives it.

import { type Artifact, type Message, Part, Role, type Task, type TaskStatus } from "@a2a-js/sdk";
import { resultOf } from "../tasks/result.ts";
import type { FileRef } from "../tasks/task.ts";
import type { ActivityView, TaskView } from "../tasks/wire/outputs.ts";
import { contextIdOf, type Shown, stateOf } from "./state.ts";

export function asA2aTask(task: Shown, origin: string, historyLength = Infinity): Task {
  const { activity, contextId: _, ...fields } = task;
  const history = activity.flatMap((_, at) => messageOf(task, at, origin) ?? []);
  const latestStatus = activity.findLastIndex((line) => line.status);
  return {
    id: task.id,
    contextId: contextIdOf(task),
    // A2A §3.1.4 orders a list by this timestamp, and we order lists by last change, so it is `updatedAt`.
    status: { state: stateOf(task), message: statusMessageOf(task, latestStatus, origin), timestamp: task.updatedAt },
    artifacts: artifactsOf(task, origin),
    history: history.slice(Math.max(0, history.length - historyLength)),
    metadata: { intray: fields },
  };
}

/** A task's first activity line is the request itself, which says nothing of progress, so it is no status message. */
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

/** A2A §3.7: results are artifacts. */
export function artifactsOf(task: TaskView, origin: string): Artifact[] {
  const { answer, closing, files } = resultOf(task);
  return [
    ...noteArtifact("result", "Result", answer),
    ...noteArtifact("closing-note", "Closing note", closing ? [closing] : []),
    ...files.map((file) => artifact(file.id, file.name, [filePart(file, origin)])),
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
