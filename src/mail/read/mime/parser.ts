// mailparser's own loop waits two turns of the event loop for each piece of a mail, and parses every header that it
// knows. So we call its steps ourselves. It leaves them out of its types, and test/mail/mime.test.ts fails if an
// upgrade changes them.

import type { Transform } from "node:stream";
import { type AddressObject, MailParser } from "mailparser";
import { limits } from "../../../limits.ts";

export type HeaderLine = { key: string; line: string };

/** A part's headers, from the splitter. */
export type SplitNode = {
  type: "node";
  parentNode: SplitNode | false;
  contentType: string | false;
  disposition: string | false;
  filename: string | false;
  charset: string | false;
  flowed: boolean;
  delSp: boolean;
};

/** `data` is what stands between parts. */
export type Piece = SplitNode | { type: "body" | "data"; value: Buffer };

/** A node of mailparser's tree. Its `.text` and `.html` join all parts, which loses what is an alternative to what. */
export type MimeNode = {
  node: SplitNode;
  headerLines: HeaderLine[];
  headers: Map<"from", AddressObject> &
    Map<"to" | "cc", AddressObject | AddressObject[]> &
    Map<"subject" | "content-id" | "content-purpose", string>;
  contentType: string | false;
  children: MimeNode[];
  isAttachment?: boolean;
  encoding?: "base64" | "quoted-printable" | "binary";
  /** Undoes the transfer encoding. A multipart has none. */
  decoder?: Transform;
  textContent?: string;
};

type Steps = {
  splitter: Transform;
  tree: MimeNode | false;
  decoder: { decodeStream(charset: string): Transform };
  libmime: { decodeFlowed(text: string, delSp: boolean): string; detectMimeType(name: string): string };
  createNode(node: SplitNode): MimeNode;
  processHeaders(lines: HeaderLine[]): unknown;
};

const options = {
  keepDeliveryStatus: true,
  // Otherwise the text of an inline attached message is merged into the body, unquoted.
  ignoreEmbedded: true,
  // The splitter counts the mail itself as a part, and also parts whose headers never end, which we do not see.
  maxChildNodes: limits.mailParts + 1,
};

/** The splitter reads a part's type and name by itself, and all other headers are used as they were written. */
const parsedHeaders = new Set(["from", "to", "cc", "subject", "content-id", "content-purpose"]);

export class Parser extends (MailParser as unknown as new (given: typeof options) => Steps) {
  constructor() {
    super(options);
    this.splitter.removeAllListeners("readable").removeAllListeners("end").removeAllListeners("error");
  }

  override processHeaders(lines: HeaderLine[]): unknown {
    const wanted = lines.filter(({ key }) => parsedHeaders.has(key));
    return wanted.length > 0 ? super.processHeaders(wanted) : new Map();
  }

  /** mailparser calls this and the next to lay out each address header for display. */
  getAddressesHTML(): string {
    return "";
  }

  getAddressesText(): string {
    return "";
  }
}
