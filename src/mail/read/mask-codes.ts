// Masks the sign-in secrets in a forwarded mail.

import { maskLinks } from "./secrets/links.ts";
import { maskOneTimeCodes } from "./secrets/one-time-codes.ts";

/**
 * Replaces one-time codes, and the secrets in sign-in and reset links, with `[masked]`. A forwarded mail goes to an
 * agent, which must not be able to sign in as the person who forwarded it.
 */
export function maskCodes(text: string): string {
  return maskOneTimeCodes(maskLinks(text));
}
