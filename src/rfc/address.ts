// The parts of a mail address. Letter case is the caller's concern.

export function localPartOf(address: string): string {
  return address.slice(0, address.lastIndexOf("@"));
}

/** A bare domain is its own. */
export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1);
}

/** The tag of `recipient` (RFC 5233 §4), empty if it has none, or null if it is not `address` at all. */
export function plusTag(recipient: string, address: string): string | null {
  if (recipient === address) return "";
  const [local, stem] = [localPartOf(recipient), `${localPartOf(address)}+`];
  const tagged = recipient.endsWith(`@${domainOf(address)}`) && local.startsWith(stem);
  return tagged ? local.slice(stem.length) : null;
}

/** Whether mail to `recipient` lands in the mailbox at `address`. */
export function reaches(recipient: string, address: string): boolean {
  return plusTag(recipient, address) !== null;
}

export function withTag(address: string, tag: string): string {
  return `${localPartOf(address)}+${tag}@${domainOf(address)}`;
}
