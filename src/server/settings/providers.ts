// What each provider needs, as data. docs/providers.md has the steps for people.

import type { Flow } from "../../auth/oauth-client.ts";
import { type Rate, units } from "../../limits.ts";
import type { Authserv } from "../../mail/read/provider-result.ts";
import { domainOf } from "../../rfc/address.ts";
import type { MailServer } from "../../rfc/mail-server.ts";

/** `{tenant}` in a URL stands for INTRAY_OAUTH_TENANT. */
export type OAuthProfile = {
  /** How a person signs in, and where that starts. */
  flow: Flow;
  authUrl: string;
  tokenUrl: string;
  scope: string;
  /** The scope for client credentials, where the provider has them. */
  appScope?: string;
};

export type Provider = {
  title: string;
  /** Addresses at these domains are this provider's. */
  domains: string[];
  imap: MailServer;
  smtp: MailServer;
  sendRate?: Rate;
  authservId: Authserv;
  /** Where a person makes an app password. A provider with none takes only OAuth. */
  appPasswords?: string;
  oauth?: OAuthProfile;
};

const table = {
  gmail: {
    title: "Gmail",
    domains: ["gmail.com", "googlemail.com"],
    imap: { host: "imap.gmail.com", port: 993, tls: "implicit" },
    smtp: { host: "smtp.gmail.com", port: 465, tls: "implicit" },
    // This is a free account's limit. Workspace allows 2,000, but going over blocks the account for a day.
    sendRate: { count: 500, span: units.DAY },
    authservId: "mx.google.com",
    appPasswords: "https://myaccount.google.com/apppasswords",
    oauth: {
      flow: "loopback",
      authUrl: "https://accounts.google.com/o/oauth2/v2/auth",
      tokenUrl: "https://oauth2.googleapis.com/token",
      scope: "https://mail.google.com/",
    },
  },
  microsoft: {
    title: "Microsoft 365",
    domains: ["outlook.com", "hotmail.com", "live.com", "msn.com", "onmicrosoft.com"],
    imap: { host: "outlook.office365.com", port: 993, tls: "implicit" },
    smtp: { host: "smtp.office365.com", port: 587, tls: "starttls", connections: 3 },
    sendRate: { count: 30, span: units.MINUTE },
    authservId: { exchange: true, trustInternal: false },
    oauth: {
      flow: "device",
      authUrl: "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/devicecode",
      tokenUrl: "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
      scope: "https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access",
      appScope: "https://outlook.office365.com/.default",
    },
  },
  fastmail: {
    title: "Fastmail",
    domains: ["fastmail.com", "fastmail.fm"],
    imap: { host: "imap.fastmail.com", port: 993, tls: "implicit" },
    smtp: { host: "smtp.fastmail.com", port: 465, tls: "implicit" },
    authservId: "*.messagingengine.com",
    appPasswords: "https://app.fastmail.com/settings/security",
  },
  icloud: {
    title: "iCloud",
    domains: ["icloud.com", "me.com", "mac.com"],
    imap: { host: "imap.mail.me.com", port: 993, tls: "implicit" },
    smtp: { host: "smtp.mail.me.com", port: 587, tls: "starttls" },
    sendRate: { count: 1000, span: units.DAY },
    authservId: "*.icloud.com",
    appPasswords: "https://account.apple.com",
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof table;
export const providers: Record<ProviderName, Provider> = table;
export const providerNames = Object.keys(table) as ProviderName[];

/** By the domain alone. An address at its owner's own domain needs INTRAY_PROVIDER. */
export function guessProvider(address: string): ProviderName | undefined {
  const domain = `.${domainOf(address).toLowerCase()}`;
  return providerNames.find((name) => providers[name].domains.some((known) => domain.endsWith(`.${known}`)));
}
