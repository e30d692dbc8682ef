// Queries on members.

import { eq, getTableColumns } from "drizzle-orm";
import type { Member } from "../../tasks/member.ts";
import { Roster } from "../../tasks/roster.ts";
import type { Tables } from "../schema/schema.ts";
import { only, Queries } from "./base.ts";

export class MemberQueries extends Queries {
  #roster: Roster | undefined;
  /** Whether this transaction has added or changed a member. */
  changed = false;

  /** The roster, if it has been read and no member has changed since. */
  get known(): Roster | undefined {
    return this.#roster;
  }

  knowing(roster: Roster | undefined): this {
    this.#roster = roster;
    return this;
  }

  /** Members are few, so they are read all at once. */
  async roster(): Promise<Roster> {
    const { members } = this.tables;
    this.#roster ??= new Roster(
      await this.prepared(members, "all", {}, () => this.db.select(this.#columns()).from(members).orderBy(members.id)),
    );
    return this.#roster;
  }

  async withToken(tokenHash: string): Promise<Member | undefined> {
    const { members } = this.tables;
    const [member] = await this.prepared(members, "with token", { tokenHash }, ({ tokenHash }) =>
      this.db.select(this.#columns()).from(members).where(eq(members.tokenHash, tokenHash)),
    );
    return member;
  }

  async add({ id: _, ...member }: Member, tokenHash: string): Promise<Member> {
    const { members } = this.tables;
    this.session.touched.add("records");
    this.#roster = undefined;
    this.changed = true;
    return only(
      await this.db
        .insert(members)
        .values({ ...member, tokenHash })
        .returning(this.#columns()),
    );
  }

  async save({ id, ...member }: Member): Promise<void> {
    const { members } = this.tables;
    this.session.touched.add("records");
    this.#roster = undefined;
    this.changed = true;
    await this.db.update(members).set(member).where(eq(members.id, id));
  }

  async setToken({ id }: Member, tokenHash: string | null): Promise<void> {
    const { members } = this.tables;
    await this.db.update(members).set({ tokenHash }).where(eq(members.id, id));
  }

  #columns(): Omit<Tables["members"]["_"]["columns"], "tokenHash"> {
    const { tokenHash: _, ...columns } = getTableColumns(this.tables.members);
    return columns;
  }
}
