// What a check finds, and what a person should do about a mail server's complaint.

import type { MailServer, Trouble } from "../../rfc/mail-server.ts";
import type { Account } from "../../server/settings/account.ts";
import { providers } from "../../server/settings/providers.ts";

export const checks = [
  "settings",
  "database",
  "mailbox",
  "idle",
  "smtp",
  "round trip",
  "plus addressing",
  "authentication",
] as const;

export type Check = (typeof checks)[number];

/** `warn`: Intray works, but less well. `unknown`: the check ran, and could not tell. Only `fail` fails the command. */
export type Finding =
  | { result: "ok" | "skipped"; detail: string; fix?: undefined }
  | { result: "warn" | "unknown" | "fail"; detail: string; fix: string };

export type ShowFinding = (check: Check, finding: Finding) => void;

type Protocol = "imap" | "smtp";

const ports = { imap: "imaps:// for port 993 and imap:// for 143", smtp: "smtps:// for port 465 and smtp:// for 587" };

type Complaint = { words: string; trouble?: Trouble };

export function serverFailure(complaint: Complaint, protocol: Protocol, account: Account): Finding {
  const { host, port }: MailServer = account[protocol];
  return { result: "fail", detail: `${host}:${port}: ${complaint.words}`, fix: fixFor(complaint, protocol, account) };
}

/** Finds the cause of an error that has only a message, from Node, OpenSSL or a server. The first match counts. */
const foreignWords = [
  [/certificate|altnames/i, "certificate"],
  [/ENOTFOUND|EAI_AGAIN/, "host_name"],
  [/SSL routines|STARTTLS/i, "scheme"],
  [/ECONN|EHOSTUNREACH|ENETUNREACH|ETIMEDOUT|time(d )?out|greeting|closed/i, "no_answer"],
  [/^53[045]\b|authenticat/i, "login_refused"],
] as const;

function fixFor({ words, trouble }: Complaint, protocol: Protocol, account: Account): string {
  const url = `INTRAY_${protocol.toUpperCase()}_URL`;
  const cause = trouble ?? foreignWords.find(([pattern]) => pattern.test(words))?.[1] ?? "unknown";
  return {
    needs_login: "Run intray login.",
    no_token: "Check the INTRAY_OAUTH_ settings, and that this machine can reach the provider.",
    certificate: `In ${url}, use the host name that the certificate is for. For a private authority, set NODE_EXTRA_CA_CERTS.`,
    host_name: `Check the host name in ${url}, and this machine's DNS.`,
    scheme: `Check the scheme in ${url}: it is ${ports[protocol]}.`,
    no_answer: `Check the host and port in ${url} (${ports[protocol]}), and that no firewall blocks that port.`,
    login_refused: loginFix(url, account),
    unknown: `Check that ${protocol.toUpperCase()} is turned on for ${account.address}, and that the login in ${url} may use that address.`,
  }[cause];
}

function loginFix(url: string, { address, oauth, provider }: Account): string {
  if (oauth?.flow === "client_credentials")
    return `Give the app access to the mailbox ${address}, and turn on IMAP and authenticated SMTP for it.`;
  if (oauth) return `Run intray login as ${address}, and turn on IMAP and authenticated SMTP for that mailbox.`;
  const page = provider && providers[provider].appPasswords;
  return page
    ? `Set INTRAY_PASSWORD to an app password from ${page}, not the account's own.`
    : `Check INTRAY_PASSWORD, or the user and password in ${url}. Many providers want an app password.`;
}
