// Queries that range over the whole list: for a restore, for retention and for metrics.

import { and, count, eq, gt, inArray, isNotNull, isNull, like, lt, min, ne, notLike, or } from "drizzle-orm";
import type { Fate, Queued, SendState } from "../../tasks/mail-record.ts";
import type { Status } from "../../tasks/task.ts";
import { only, Queries } from "./base.ts";

export type Census = {
  tasks: { status: Status; total: number }[];
  received: { fate: Fate | null; total: number }[];
  outgoing: { channel: Queued["channel"]; state: SendState; total: number }[];
  queues: { queue: Queued["channel"] | "received"; depth: number; oldest: Date | null }[];
};

export class UpkeepQueries extends Queries {
  /** Makes all queued mail and webhook calls wait for an owner. */
  async holdQueue(reason: string): Promise<void> {
    const { outbox } = this.tables;
    this.session.touched.add("records");
    const queued = eq(outbox.state, "queued");
    await this.db.update(outbox).set({ state: "waiting", reason }).where(queued);
  }

  async countWaiting(reason: string): Promise<number> {
    const { outbox } = this.tables;
    const waiting = and(eq(outbox.state, "waiting"), eq(outbox.reason, reason));
    return only(await this.db.select({ total: count() }).from(outbox).where(waiting)).total;
  }

  /** Gives every holder whose time is running its whole time again. */
  async restartClocks(now: Date): Promise<void> {
    const { tasks } = this.tables;
    await this.db.update(tasks).set({ clockAt: now }).where(isNotNull(tasks.clockAt));
  }

  /** What migration 0002 does to an old list, for an old export: agents that gave a command by mail are not `plain`. */
  async markCommandWriters(): Promise<void> {
    const { members, activity, inbox, tasks } = this.tables;
    const subtasks = this.db.select({ id: tasks.id }).from(tasks).where(isNotNull(tasks.parent));
    const madeSubtask = and(eq(activity.type, "created"), inArray(activity.task, subtasks));
    const moved = and(eq(activity.via, "mail"), or(inArray(activity.type, ["status", "progress"]), madeSubtask));
    // That release stored only a sentence about what a mail did.
    const obeyed = and(eq(inbox.fate, "applied"), notLike(inbox.reason, "It made %"));
    const refused = and(eq(inbox.fate, "refused"), or(isNotNull(inbox.task), like(inbox.reason, "not_found:%")));
    const commanded = or(
      inArray(members.id, this.db.select({ id: activity.by }).from(activity).where(moved)),
      inArray(members.id, this.db.select({ id: inbox.member }).from(inbox).where(or(obeyed, refused))),
    );
    await this.db
      .update(members)
      .set({ plain: false })
      .where(and(eq(members.role, "agent"), commanded));
  }

  /** Mail that has a fate and whose bytes are still stored, by id. */
  async storedMail(
    { before, afterId, sparesHeld }: { before: Date; afterId: number; sparesHeld: boolean },
    limit: number,
  ): Promise<{ id: number; blob: string | null }[]> {
    const { inbox } = this.tables;
    const settled = sparesHeld ? ne(inbox.fate, "held") : isNotNull(inbox.fate);
    const where = and(gt(inbox.id, afterId), isNotNull(inbox.blob), lt(inbox.arrivedAt, before), settled);
    return this.db.select({ id: inbox.id, blob: inbox.blob }).from(inbox).where(where).orderBy(inbox.id).limit(limit);
  }

  /** The totals come from indexes alone, and only the rows in a queue are read. */
  async census(): Promise<Census> {
    const { tasks, inbox, outbox } = this.tables;
    const { channel, state } = outbox;
    const total = count();
    const sending = await this.db
      .select({ queue: channel, depth: total, oldest: min(outbox.createdAt) })
      .from(outbox)
      .where(eq(state, "queued"))
      .groupBy(channel);
    const applying = await this.db
      .select({ depth: total, oldest: min(inbox.arrivedAt) })
      .from(inbox)
      .where(isNull(inbox.fate));
    return {
      tasks: await this.db.select({ status: tasks.status, total }).from(tasks).groupBy(tasks.status),
      received: await this.db.select({ fate: inbox.fate, total }).from(inbox).groupBy(inbox.fate),
      outgoing: await this.db.select({ channel, state, total }).from(outbox).groupBy(state, channel),
      queues: [...sending, { queue: "received", ...only(applying) }],
    };
  }
}
