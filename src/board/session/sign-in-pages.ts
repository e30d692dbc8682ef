import { html } from "hono/html";
import { limits, units } from "../../limits.ts";
import type { Refusal } from "../../tasks/refusal.ts";
import { barePage, statusOf } from "../ui/layout.ts";
import type { Call, Setup } from "../visit.ts";

/** A token that was refused is not shown again, since it may be nearly right. */
export function signInPage(c: Call, { mailboxes }: Setup, refusal?: Refusal, address = ""): Promise<Response> {
  const byMail = html`<form class="stack" method="post" action="/sign-in/mail">
      <label><span>Your email address</span>
        <input type="email" name="email" value="${address}" autocomplete="email" required></label>
      <button class="primary">Mail me a link</button>
    </form>`;
  const content = html`${refusal && html`<p class="refusal" role="alert">${refusal.detail}</p>`}
    ${mailboxes && html`<p class="muted">In local mode, Intray prints a sign-in link each time it starts.</p>`}
    ${byMail}
    <p class="or">or</p>
    <form class="stack" method="post" action="/sign-in">
      <label><span>Your token</span><input type="password" name="token" autocomplete="current-password" required></label>
      <button>Sign in</button>
    </form>`;
  return barePage(c, "Sign in", content, statusOf(refusal));
}

export function mailedPage(c: Call): Promise<Response> {
  const content = html`<p>If that address is a person's on this list, a link is on its way to their first address.
      It works once, for ${limits.signInLinkLife / units.MINUTE} minutes.</p>
    <p class="muted">At most ${limits.signInMailsPerHour} links are sent in an hour, and ${limits.signInMailsPerDay} in a day.</p>
    <p><a href="/sign-in">Back to sign-in</a></p>`;
  return barePage(c, "Check your mail", content, 200);
}

/** Mail scanners follow links and do not press buttons, so only the button spends it. */
export function linkPage(c: Call, name: string): Promise<Response> {
  const content = html`<p class="muted">This link works once, and signs this browser in for
      ${limits.sessionLife / units.DAY} days.</p>
    <form class="stack" method="post"><button class="primary" autofocus>Sign in as ${name}</button></form>`;
  return barePage(c, "Welcome", content, 200);
}
