import { eq } from "drizzle-orm";
import type { Roster } from "../../tasks/roster.ts";
import type { Task } from "../../tasks/task.ts";
import { only, Queries } from "./base.ts";
import { changedColumns, rowOf, taskOf } from "./task-rows.ts";

export class TaskQueries extends Queries {
  /** Tasks as this transaction last read or wrote them. One change asks for the same task several times. */
  readonly #known = new Map<number, Task>();
  #roster: Roster | undefined;

  async find(id: number | null): Promise<Task | undefined> {
    const { tasks } = this.tables;
    if (id === null) return undefined;
    const roster = await this.session.roster();
    // A task holds its members whole, so it is out of date once one of them has changed.
    if (roster !== this.#roster) this.#known.clear();
    this.#roster = roster;
    if (this.#known.has(id)) return this.#known.get(id);
    const [row] = await this.prepared(tasks, "find", { id }, ({ id }) =>
      this.db.select().from(tasks).where(eq(tasks.id, id)),
    );
    if (row) this.#known.set(id, taskOf(row, roster));
    return this.#known.get(id);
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
    const { id } = only(added);
    this.#known.set(id, { ...task, id });
    return id;
  }

  /** Writes only what differs, since each column that is set has its indexes and references looked at. */
  async save(task: Task): Promise<void> {
    const { tasks } = this.tables;
    const changed = changedColumns(this.#known.get(task.id), task);
    this.#known.set(task.id, task);
    if (Object.keys(changed).length === 0) return;
    await this.prepared(tasks, "save", { id: task.id, ...changed }, ({ id, ...row }) =>
      this.db.update(tasks).set(row).where(eq(tasks.id, id)),
    );
  }
}
