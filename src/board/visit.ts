// What every page of the board is given.

import type { Context, Hono } from "hono";
import type { Caller } from "../gateway/caller.ts";
import type { Gateway, Health } from "../gateway/gateway.ts";
import type { Doorman } from "../gateway/members/tokens.ts";
import type { LocalMailboxes } from "../gateway/ports.ts";
import type { Waits } from "../gateway/work/wait.ts";
import type { Member } from "../tasks/member.ts";

export type Setup = {
  gateway: Gateway;
  health: Health;
  waits: Waits;
  doorman: Doorman;
  /** Null unless INTRAY_PUBLIC_URL is set. */
  publicUrl: string | null;
  /** The gateway's mail address. */
  address?: string;
  /** In local mode only. */
  mailboxes?: LocalMailboxes;
};

/** One request of a person who is signed in. */
export type Visit = Setup & {
  me: Member;
  caller: Caller;
  now: Date;
  csrf: string;
  /** The list's version, taken before the page reads anything, so that a change made meanwhile causes a refresh. */
  version: string;
};

export type Env = { Variables: { visit: Visit } };
export type Board = Hono<Env>;
export type Call = Context<Env>;
