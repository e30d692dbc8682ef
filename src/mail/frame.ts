// Every mail we send opens and closes with these marks, whatever its template says, so that the reader can tell
// an echo of it from the sender's own words without knowing the templates.

/** Starts the first line: `[Intray] muse hands you T-42.` */
export const OPENING = "[Intray]";

/** Starts the last line: `[Intray ref k…]` */
export const CLOSING = "[Intray ref ";

/** Starts each line that a member wrote. It is not `>`, since some agents get their mail with quoted lines removed. */
export const MEMBER_LINE = "» ";

/** Starts each line of untrusted material. */
export const MATERIAL_LINE = "| ";
