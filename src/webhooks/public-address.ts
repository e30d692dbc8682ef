// Tells a public IP address from the private and special ones that a webhook may not call.

import ipaddr from "ipaddr.js";

const globalUnicast = ipaddr.parseCIDR("2000::/3");

/** False for loopback, private, link-local and every other special range. `::ffff:a.b.c.d` is judged as IPv4. */
export function isPublicAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  // RFC 4291 §2.4: of the IPv6 space outside the special ranges, only this block is in public use.
  return address.range() === "unicast" && (address.kind() === "ipv4" || address.match(globalUnicast));
}
