// The parts of a mail from which `automatic/` decides its kind.

import type { Attachment, Header } from "./reading.ts";

/** A mail taken apart but not yet understood. */
export type Parts = {
  /** The top-level headers, in order. */
  headers: Header[];
  /** The first From address in lower case, or empty. */
  from: string;
  subject: string;
  /** All visible text of the body, quotes included and attached messages left out. */
  body: string;
  /** Every other part, delivery status parts and attached messages included. */
  attachments: Attachment[];
};
