import { eq } from "drizzle-orm";
import type { Task } from "../tasks/task.ts";
import { only, Queries } from "./queries.ts";
import { rowOf, taskOf } from "./task-rows.ts";

export class TaskQueries extends Queries {
  async find(id: number | null): Promise<Task | undefined> {
    const { tasks } = this.tables;
    if (id === null) return undefined;
    const [row] = await this.prepared(tasks, "find", { id }, ({ id }) =>
      this.db.select().from(tasks).where(eq(tasks.id, id)),
    );
    return row && taskOf(row, await this.session.roster());
  }

  /** The parent, then its parent, and so on. */
  async ancestors({ parent }: Pick<Task, "parent">): Promise<Task[]> {
    const task = await this.find(parent);
    return task ? [task, ...(await this.ancestors(task))] : [];
  }

  async subtasks({ id }: Task): Promise<Task[]> {
    const { tasks } = this.tables;
    const roster = await this.session.roster();
    const rows = await this.prepared(tasks, "subtasks", { id }, ({ id }) =>
      this.db.select().from(tasks).where(eq(tasks.parent, id)).orderBy(tasks.id),
    );
    return rows.map((row) => taskOf(row, roster));
  }

  /** Gives the new task's id. */
  async add(task: Task): Promise<number> {
    const { tasks } = this.tables;
    const added = await this.prepared(tasks, "add", rowOf(task), (row) =>
      this.db.insert(tasks).values(row).returning({ id: tasks.id }),
    );
    return only(added).id;
  }

  async save(task: Task): Promise<void> {
    const { tasks } = this.tables;
    await this.prepared(tasks, "save", { ...rowOf(task), id: task.id }, ({ id, ...row }) =>
      this.db.update(tasks).set(row).where(eq(tasks.id, id)),
    );
  }
}
