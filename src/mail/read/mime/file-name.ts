// Makes an attachment's name safe.

const extensions: Record<string, string> = {
  "message/rfc822": "eml",
  "text/plain": "txt",
  "text/calendar": "ics",
  "text/markdown": "md",
  "image/svg+xml": "svg",
  "application/ms-tnef": "dat",
};

/** A name that is safe to show and to save under: never empty, with no path. */
export function fileName(given: string, type: string): string {
  const base = given.slice(Math.max(given.lastIndexOf("/"), given.lastIndexOf("\\")) + 1);
  // A direction override can make "fdp.exe" look like "exe.pdf". Most file systems allow only 255 bytes in a name.
  const clean = base.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "").trim();
  const name = (clean.length > 200 ? clean.slice(0, 180) + clean.slice(-20) : clean).toWellFormed().normalize("NFC");
  if (/[^.]/.test(name)) return name;
  return `attachment.${extensions[type] ?? /\/([a-z0-9]{2,4})$/.exec(type)?.[1] ?? "bin"}`;
}
