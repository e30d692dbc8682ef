// Writes settings as the text of a .env file. dotenv has no escapes, so each value gets quotes that keep it intact.

import { isDeepStrictEqual } from "node:util";
import { parse } from "dotenv";
import type { MailServer } from "../../rfc/mail-server.ts";
import type { Environment } from "../../server/settings/environment.ts";
import { readSettings } from "../../server/settings/settings.ts";

/** Throws if the settings are not valid. */
export function envFile(settings: Environment): string {
  const { account } = readSettings(settings);
  const { INTRAY_PASSWORD: _, ...rest } = settings;
  const text =
    textOf(settings) ??
    // No kind of quotes keeps this password intact, so it goes into the URLs, where any character can be escaped.
    (account &&
      textOf({
        ...rest,
        INTRAY_IMAP_URL: serverUrl("imap", account.imap),
        INTRAY_SMTP_URL: serverUrl("smtp", account.smtp),
      }));
  if (!text) throw new Error("A value cannot be written in .env. Set it in the environment instead.");
  return text;
}

export function serverUrl(protocol: "imap" | "smtp", { host, port, tls, login }: MailServer): string {
  const user = login && [login.user, login.password || []].flat().map(encodeURIComponent).join(":");
  const name = host.includes(":") ? `[${host}]` : host;
  return `${protocol}${tls === "implicit" ? "s" : ""}://${user ? `${user}@` : ""}${name}:${port}`;
}

function textOf(settings: Environment): string | undefined {
  const text = Object.entries(settings)
    .map(([name, value]) => `${name}=${quoted(value)}\n`)
    .join("");
  // A value of spaces alone would be read as none.
  const blank = Object.values(settings).some((value) => !value.trim());
  return !blank && isDeepStrictEqual({ ...parse(text) }, settings) ? text : undefined;
}

function quoted(value: string): string {
  if (/^[\w@%+:,./-]+$/.test(value)) return value;
  const forms = ["'", '"', "`"].map((mark) => `${mark}${value}${mark}`);
  return forms.find((form) => parse(`NAME=${form}`).NAME === value) ?? value;
}
