import type { Member } from "../../tasks/member.ts";
import type { Refused } from "../../tasks/refusal.ts";
import { explained } from "../../tasks/rules/offers.ts";
import type { Task } from "../../tasks/task.ts";
import { tell } from "../notify.ts";
import type { Scene } from "../scene.ts";
import type { Effect } from "./effect.ts";

/** Tells the sender the code, where the task stands and what to send instead. */
export async function answerRefusal(
  scene: Scene,
  sender: Member,
  refused: Refused,
  task: Task | null,
): Promise<Effect> {
  const { refused: refusal } = task ? explained(refused, task, sender) : refused;
  await tell(scene, { to: sender, kind: "refusal", refusal }, task);
  return { fate: "refused", reason: `${refusal.code}: ${refusal.detail}`, task: task?.id };
}
