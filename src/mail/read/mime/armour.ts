// Handles OpenPGP armour in a plain body.

import type { Body } from "./body.ts";
import type { MimeFile } from "./decode-part.ts";

// RFC 9580 §6.2 and §7: OpenPGP written into a plain body, with no MIME type to say so.
const ENCRYPTED = "-----BEGIN PGP MESSAGE-----";
const SIGNED = "-----BEGIN PGP SIGNED MESSAGE-----";
const SIGNATURE = "\n-----BEGIN PGP SIGNATURE-----";

/** Makes an unreadable file of an encrypted body, and takes the armour off a signed one. */
export function withoutArmour(body: Body): { body: Body; files: MimeFile[] } {
  const plain = body[0]?.plain.trimStart() ?? "";
  if (plain.startsWith(ENCRYPTED)) {
    const file = { name: "encrypted.asc", type: "application/octet-stream", bytes: Buffer.from(plain) };
    const placing = { contentId: null, inline: false, named: true, machineReadable: false, depth: 0 };
    return { body: body.slice(1), files: [{ ...file, ...placing }] };
  }
  if (!plain.startsWith(SIGNED) || !plain.includes(SIGNATURE)) return { body, files: [] };
  const signed = plain.slice(plain.indexOf("\n\n") + 1, plain.indexOf(SIGNATURE)).replaceAll("\n- ", "\n");
  return { body: [{ plain: signed, html: "" }, ...body.slice(1)], files: [] };
}
