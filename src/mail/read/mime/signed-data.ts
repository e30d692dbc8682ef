// Takes the content out of opaque S/MIME (RFC 8551 §3.5.2). The signature is not checked, and proves nothing.

import { limits } from "../../../limits.ts";
import { headerBlock } from "../../../rfc/header-block.ts";
import type { MimeFile } from "./decode-part.ts";

/** A client that streams its mail signs it in pieces of about 1 KB, and each piece is a node. */
const MOST_NODES = 50_000;

/** RFC 8551 §3.2.1 calls the part `smime.p7m`. One such as `contract.pdf.p7m` is a signed file, and stays a file. */
export function isSmime({ name, type, named }: MimeFile): boolean {
  return named ? name.toLowerCase() === "smime.p7m" : type.endsWith("pkcs7-mime");
}

/** The MIME part that was signed, or null if the file is encrypted or damaged. */
export async function signedPart(file: MimeFile): Promise<Uint8Array | null> {
  const content = await contentOf(file.bytes);
  if (!content) return null;
  // Scripts also sign bare text, whose first line must not be taken for a header.
  const isPart = /^\r?\n/.test(content.toString("latin1", 0, 2)) || hasMimeHeader(content);
  return isPart ? content : Buffer.concat([Buffer.from("\n"), content]);
}

function hasMimeHeader(content: Buffer): boolean {
  return /^content-(?:type|transfer-encoding):/im.test(Buffer.from(headerBlock(content)).toString("latin1"));
}

async function contentOf(bytes: Uint8Array): Promise<Buffer | null> {
  // Few mails need these libraries, so they are loaded only now.
  const [{ fromBER }, { ContentInfo, SignedData }] = await Promise.all([import("asn1js"), import("pkijs")]);
  try {
    const { result } = fromBER(bytes, { maxNodes: MOST_NODES, maxContentLength: limits.fileBytes });
    const { contentType, content } = new ContentInfo({ schema: result });
    if (contentType !== ContentInfo.SIGNED_DATA) return null;
    const { eContent } = new SignedData({ schema: content }).encapContentInfo;
    return eContent ? Buffer.from(eContent.getValue()) : null;
  } catch {
    return null;
  }
}
