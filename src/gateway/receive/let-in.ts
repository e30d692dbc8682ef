// A stranger's mail that an owner has released. It is material and nothing more: no command in it is read, its sender
// is sent nothing, and a further mail from that sender is held like the first.

import { limits } from "../../limits.ts";
import { distinct } from "../../tasks/member.ts";
import { isRefused } from "../../tasks/refusal.ts";
import { taskId } from "../../tasks/task-id.ts";
import { cut } from "../../tasks/text.ts";
import { keepFiles } from "../files.ts";
import type { Scene } from "../scene.ts";
import { makeTask } from "../work/add.ts";
import type { Effect } from "./effect.ts";
import { fromOutside } from "./material.ts";
import type { Prepared } from "./prepare.ts";

export async function letIn(scene: Scene, { reading, files }: Prepared, releasedBy: number): Promise<Effect> {
  const { roster } = scene;
  const [owner] = distinct([roster.byId(releasedBy), ...roster.owners]);
  if (!owner) return { fate: "held", why: "There is no owner whose task it could become." };
  const { title, material } = fromOutside(reading);
  await keepFiles(scene, files, owner);
  const input = { title: cut(title, limits.titleLength) || "A mail from outside", material: [material] };
  const task = await makeTask(scene, owner, input, files);
  if (isRefused(task)) return { fate: "held", why: task.refused.detail };
  return {
    fate: "applied",
    why: `${owner.name} let it in, as untrusted material on ${taskId(task.id)}.`,
    task: task.id,
  };
}
