// Whether the domain that signed a mail matches the domain of its From address.

import { getDomain } from "tldts";
import { asciiDomainOf } from "./address.ts";

/** These give each customer a subdomain, so two names under one of them are strangers to each other. */
const sharedDomains = new Set(["onmicrosoft.com", "gappssmtp.com"]);

/** Whether `domain` may vouch for mail from the address `from`: relaxed alignment, RFC 7489 §3.1. */
export function isAligned(domain: string, from: string): boolean {
  const voucher = organisation(asciiDomainOf(domain));
  return voucher !== "" && voucher === organisation(asciiDomainOf(from));
}

function organisation(domain: string): string {
  // The private section of the Public Suffix List is what keeps a.github.io apart from b.github.io.
  const registered = getDomain(domain, { allowPrivateDomains: true });
  return registered === null || sharedDomains.has(registered) ? domain : registered;
}
