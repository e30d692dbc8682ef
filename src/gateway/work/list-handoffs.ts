import type { HandoffFilter } from "../../store/queries/search.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import type { TaskView } from "../../tasks/wire/outputs.ts";
import { type Caller, look } from "../caller.ts";
import type { Gateway } from "../gateway.ts";
import { inFull } from "./show.ts";

export type HandoffQuery = Omit<HandoffFilter, "from" | "to"> & { to: string; before?: number; limit: number };

/** `next` is the `before` of the next page, if there is one. */
export type HandoffPage = { tasks: TaskView[]; total: number; next?: number };

/** What the caller asked for or handed on and `to` has held, the latest change first. */
export function listHandoffs(gateway: Gateway, caller: Caller, query: HandoffQuery): Promise<HandoffPage | Refused> {
  return look(gateway, caller, async (scene, from) => {
    const to = scene.roster.named(query.to, from);
    if (isRefused(to)) return to;
    const { found, total } = await scene.tx.search.handoffs({ ...query, from, to }, query.before, query.limit + 1);
    const tasks: TaskView[] = [];
    for (const task of found.slice(0, query.limit)) {
      const view = await inFull(scene, task);
      if (isRefused(view)) return view;
      tasks.push(view);
    }
    return { tasks, total, next: found.length > query.limit ? found[query.limit - 1]?.seq : undefined };
  });
}
