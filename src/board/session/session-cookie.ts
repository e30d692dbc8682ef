import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";
import { limits, units } from "../../limits.ts";
import type { Call, Setup } from "../visit.ts";

function cookieFor(c: Call, { publicUrl }: Setup): { name: string; options: CookieOptions } {
  const url = new URL(c.req.url);
  const secure = [publicUrl, url.protocol, c.req.header("X-Forwarded-Proto")].some((one) => one?.startsWith("https"));
  return {
    // RFC 6265 §8.5: all ports of a host share its cookies, so two servers on one machine need two names.
    name: `${secure ? "__Host-" : ""}intray${url.port && `_${url.port}`}`,
    // Lax, so that a link from elsewhere finds the person signed in. No GET changes anything.
    options: { path: "/", httpOnly: true, sameSite: "Lax", secure },
  };
}

export function sessionOf(c: Call, setup: Setup): string {
  return getCookie(c, cookieFor(c, setup).name) ?? "";
}

export function keepSession(c: Call, setup: Setup, secret: string): void {
  const { name, options } = cookieFor(c, setup);
  setCookie(c, name, secret, { ...options, maxAge: limits.sessionLife / units.SECOND });
}

export function dropSession(c: Call, setup: Setup): void {
  const { name, options } = cookieFor(c, setup);
  deleteCookie(c, name, options);
}
