// Queries on passes: the sessions and one-time links that let a person onto the board.

import { and, eq, gt, lte } from "drizzle-orm";
import type { Member } from "../../tasks/member.ts";
import type { Tables } from "../schema/schema.ts";
import { Queries } from "./base.ts";

export type BoardPass = Tables["passes"]["$inferSelect"];

export class PassQueries extends Queries {
  /** Also clears away those that have expired, which keeps the table small. */
  async add(pass: BoardPass, now: Date): Promise<void> {
    const { passes } = this.tables;
    await this.db.delete(passes).where(lte(passes.expiresAt, now));
    await this.db.insert(passes).values(pass);
  }

  async holder(kind: BoardPass["kind"], hash: string, now: Date): Promise<Member | undefined> {
    const { passes } = this.tables;
    const valid = and(eq(passes.hash, hash), eq(passes.kind, kind), gt(passes.expiresAt, now));
    const [pass] = await this.db.select().from(passes).where(valid);
    return pass && (await this.session.roster()).byId(pass.member);
  }

  async remove(hash: string): Promise<void> {
    const { passes } = this.tables;
    await this.db.delete(passes).where(eq(passes.hash, hash));
  }

  /** Ends all the member's sessions, and voids its links. */
  async revoke({ id }: Member): Promise<void> {
    const { passes } = this.tables;
    await this.db.delete(passes).where(eq(passes.member, id));
  }
}
