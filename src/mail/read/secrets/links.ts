// Masks the secrets in sign-in and password-reset links.

import { MASK, oneOf, purposes } from "./cues.ts";

/** How much of the text before a link can say what the link is for. */
const REACH = 120;

const link = /https?:\/\/[^\s<>"'`)\]]+/gi;
const piece = /([/?&#;])([^/?&#;]+)/g;
const purpose = new RegExp(oneOf(purposes), "iu");
const signInPath =
  /(?<![a-z])(?:magic|log[_-]?in|sign[_-]?in|auth|authenticate|sso|otp|reset|password|passwordless|recover|recovery|verify|verification|confirm|confirmation|activate|activation)(?:link|password|email)?(?![a-z])/i;
const secretName =
  /^(?:[\w-]{0,30}token|otp|oobcode|jwt|secret|magic|passcode|(?:login|auth|reset|verification)[_-]?(?:code|key))$/i;
const codeName = /^(?:code|key|pin|ticket|nonce|hash|sig|signature)$/i;
const harmlessName = /^(?:utm_|e?mail$|lang|locale$|page_?token$)/i;

/** Masks the secret parts of each sign-in or reset link, and keeps the rest so that it is clear where the link led. */
export function maskLinks(text: string): string {
  let previousEnd = 0;
  return text.replace(link, (url: string, start: number) => {
    // Mail services wrap links for tracking, and then only the words before one tell what it does.
    const before = text.slice(Math.max(previousEnd, start - REACH), start);
    previousEnd = start + url.length;
    const pathStart = url.indexOf("//") + 2;
    const path = url.slice(pathStart).replace(/%(?:25)?(?:2f|3f|3d|26)/gi, "/");
    const signsIn = signInPath.test(path) || purpose.test(before);
    const end = /[.,!?:*]$/.test(url) ? url.length - 1 : url.length;
    const masked = url
      .slice(pathStart, end)
      .replace(piece, (_, mark: string, part: string) => mark + maskPart(part, signsIn));
    return url.slice(0, pathStart) + masked + url.slice(end);
  });
}

function maskPart(part: string, signsIn: boolean): string {
  const equals = part.slice(0, 40).search(/=[^=]/);
  const name = part.slice(0, Math.max(equals, 0));
  const value = part.slice(equals + 1);
  if (harmlessName.test(name) || value === "[masked") return part;
  const isSecret = secretName.test(name) || (signsIn && (codeName.test(name) || looksRandom(value)));
  return isSecret ? part.slice(0, equals + 1) + MASK : part;
}

/** Unlike `how-to-reset-a-password-in-2026`, a secret mixes letters with digits, or capitals with small letters. */
function looksRandom(value: string): boolean {
  if (value.length < 10) return false;
  const mixes = value.slice(0, 400).match(/[a-z]\d|\d[a-z]|[A-Z]\d|\d[A-Z]|[a-z][A-Z]/g)?.length ?? 0;
  return mixes >= 3 || (value.length >= 20 && mixes > 0 && !/[-_]/.test(value));
}
