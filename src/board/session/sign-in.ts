import { setTimeout } from "node:timers/promises";
import type { HttpBindings } from "@hono/node-server";
import { personInSession, type Session, signInWithToken, signOut } from "../../gateway/members/sessions.ts";
import { checkSignInLink, mailSignInLink, signInWithLink } from "../../gateway/members/sign-in-links.ts";
import { isRefused, type Refused } from "../../tasks/refusal.ts";
import { addressSchema, validate } from "../../tasks/wire/inputs.ts";
import { readFields } from "../ui/form.ts";
import type { Board, Call, Setup } from "../visit.ts";
import { dropSession, keepSession, sessionOf } from "./session-cookie.ts";
import { linkPage, mailedPage, signInPage } from "./sign-in-pages.ts";

/** Milliseconds. Longer than queueing a mail takes, so that the time of the answer says nothing about the address. */
const EVEN_ANSWER = 250;

export function signInRoutes(board: Board, setup: Setup): void {
  const { gateway, doorman } = setup;
  const count = (c: Call): Refused | null =>
    doorman.failed((c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress ?? "");
  const turnAway = (c: Call, why: Refused): Promise<Response> => signInPage(c, setup, (count(c) ?? why).refused);

  async function enter(c: Call, session: Session | Refused): Promise<Response> {
    if (isRefused(session)) return turnAway(c, session);
    keepSession(c, setup, session.secret);
    return c.redirect("/", 303);
  }

  board.get("/sign-in", (c) => signInPage(c, setup));
  board.post("/sign-in", async (c) => {
    return enter(c, await signInWithToken(gateway, (await readFields(c)).text("token").trim()));
  });

  board.post("/sign-in/mail", async (c) => {
    const typed = (await readFields(c)).text("email");
    // Every request counts as a failure, since counting only strangers' would tell them from members.
    const address = count(c) ?? validate(addressSchema, typed);
    if (isRefused(address)) return signInPage(c, setup, address.refused, typed);
    await Promise.all([mailSignInLink(gateway, address), setTimeout(EVEN_ANSWER)]);
    return mailedPage(c);
  });
  board.get("/sign-in/mail", (c) => c.redirect("/sign-in", 303));

  board.get("/sign-in/:secret", async (c) => {
    const link = await checkSignInLink(gateway, c.req.param("secret"));
    if (!isRefused(link)) return linkPage(c, link.name);
    // People come back through the link that they first used.
    return (await personInSession(gateway, sessionOf(c, setup))) ? c.redirect("/", 303) : turnAway(c, link);
  });
  board.post("/sign-in/:secret", async (c) => enter(c, await signInWithLink(gateway, c.req.param("secret"))));
}

export function signOutRoute(board: Board): void {
  board.post("/sign-out", async (c) => {
    const { visit } = c.var;
    await signOut(visit.gateway, sessionOf(c, visit));
    dropSession(c, visit);
    return c.redirect("/sign-in", 303);
  });
}
