// Tells logos and signature images from the pictures that a sender meant to send.

import { htmlToText, type Picture } from "./html/html-to-text.ts";
import type { MimeFile } from "./mime/decode-part.ts";
import type { Mail } from "./mime/open-mail.ts";
import { toLines } from "./text/lines.ts";
import { isSignOff } from "./text/signature.ts";

type Size = { width: number; height: number };

/** Below this, an image whose sides are unknown is an icon or a logo. */
const LOGO_BYTES = 8 * 1024;

/** The images that decorate a mail or belong to its quoted history, and not those that were attached or pasted. */
export function decorationsOf(mail: Mail, isForward: boolean): Set<MimeFile> {
  const images = mail.files.filter(({ type, contentId }) => type.startsWith("image/") && contentId !== null);
  if (images.length === 0) return new Set();
  const { text, pictures } = htmlToText(mail.body.map(({ html }) => html).join("\n"));
  const lines = toLines(text);
  // A forwarder signs off above the forwarded mail, whose pictures matter, so there the last sign-off counts.
  const signOff = isForward
    ? lines.findLastIndex(isSignOff)
    : lines.findIndex((line, index) => index > 0 && line.depth === 0 && isSignOff(line));
  const shown = new Map(pictures.reverse().map((picture) => [picture.contentId, picture]));

  return new Set(
    images.filter((image) => {
      const picture = shown.get(image.contentId ?? "");
      // Gmail gives real attachments a Content-ID too, so one that is neither shown nor inline is kept.
      if (!picture && !image.inline) return false;
      if (picture?.quoted && !isForward) return true;
      if (/screen|capture|bildschirm|scherm|снимок|截图|截屏|スクリーン/i.test(image.name)) return false;
      if (/logo|icon|signature|spacer|^outlook-/i.test(image.name)) return true;
      const size = sizeOf(image, picture);
      const inSignature = picture !== undefined && (picture.decorative || (signOff >= 0 && picture.line > signOff));
      if (!size) return image.bytes.length < (inSignature ? 8 * LOGO_BYTES : LOGO_BYTES);
      return inSignature ? size.height <= 250 : size.width <= 250 && size.height <= 100;
    }),
  );
}

function sizeOf(image: MimeFile, picture: Picture | undefined): Size | null {
  if (picture?.width && picture.height) return { width: picture.width, height: picture.height };
  const bytes = Buffer.from(image.bytes.subarray(0, 24));
  // PNG §11.2.1: IHDR comes first, and opens with the two sides.
  if (bytes.length < 24 || bytes.toString("latin1", 12, 16) !== "IHDR") return null;
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
}
