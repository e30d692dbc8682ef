// The middleware that checks a request's token, rate and size.

import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Doorman } from "../gateway/members/tokens.ts";
import { limits, units } from "../limits.ts";
import type { Via } from "../tasks/activity.ts";
import { isRefused } from "../tasks/refusal.ts";
import { problem } from "./problem.ts";
import type { Env } from "./route.ts";

/** Room for the multipart boundary and headers around a file of the largest size. */
const FORM_BYTES = 64 * 1024;

function limitOf(what: string, bytes: number, slack = 0): MiddlewareHandler {
  const detail = `${what} may be at most ${bytes / units.MB} MB.`;
  return bodyLimit({ maxSize: bytes + slack, onError: () => problem({ code: "too_large", detail }) });
}

const fileLimit = limitOf("A file", limits.fileBytes, FORM_BYTES);
const jsonLimit = limitOf("A JSON request", limits.jsonBytes);

/** Runs before every door that takes a token. It sets `caller`, and enforces the limits on rate and size. */
export function guard(doorman: Doorman, via: Via): MiddlewareHandler<Env> {
  return async (c, next) => {
    const client = (c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress ?? "";
    const caller = await doorman.admit(c.req.header("Authorization"), client);
    if (isRefused(caller)) return problem(caller.refused);
    c.set("caller", { ...caller, via });
    if (c.req.method === "GET") return next();
    return (c.req.path === "/v1/files" ? fileLimit : jsonLimit)(c, next);
  };
}
