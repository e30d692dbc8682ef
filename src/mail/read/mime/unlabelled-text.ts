// Guesses the charset of a text part that does not name one.

import { isUtf8 } from "node:buffer";

/** HTML §13.2.3.2 looks this far for a `<meta>`. */
const PRESCAN_BYTES = 1024;

/** The part names no charset, or names ASCII. Scripts send any bytes under both. */
export function isUnlabelled(charset: string): boolean {
  return !charset || /^(?:(?:us-?)?ascii|ansi_x3\.4-1968|(?:x-)?unknown(?:-8bit)?)$/i.test(charset);
}

/** The likely charset of the bytes, or null for UTF-8. */
export function guessCharset(bytes: Buffer): string | null {
  if (isMostlyUtf8(bytes)) return null;
  const head = bytes.toString("latin1", 0, PRESCAN_BYTES);
  return /<meta [^<>]{0,200}charset=["']?(?!utf|us-ascii)([\w-]{1,30})/i.exec(head)?.[1] ?? "windows-1252";
}

/** One stray byte, as from a footer that a server added, does not make the rest another charset. */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  let lead = 0;
  for (const char of bytes.toString()) {
    if (char > "\x7f") lead += char === "\ufffd" ? -1 : 1;
  }
  return lead > 0;
}
