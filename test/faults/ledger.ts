// What the members did and may expect, written down by them and not by the program.

import { createHash } from "node:crypto";

export const markersIn = (text) => text?.match(/mark\d+x/g) ?? [];

export const digestOf = (bytes) => createHash("sha256").update(bytes).digest("hex");

export function openLedger() {
  let markers = 0;
  return {
    /** A word that is said once in the whole run. */
    marker: () => `mark${++markers}x`,
    /** `{ marker, id, ends }`: the marker is in the title, and `ends` is how the task should stand. */
    tasks: [],
    /** `{ marker, task, by, line, file, at }`: `line` is what its activity should have, or null for no activity. */
    mails: [],
    /** `{ marker, folder }` of each stranger's mail in a flood. */
    junk: [],
    /** As `mails`, for each HTTP write that was acknowledged. */
    writes: [],
    /** `{ id, digest }` of each acknowledged upload. */
    uploads: [],
    /** `{ to, kind, task, marker, at }`: a mail that is due, about the change with that marker. */
    due: [],
    /** `{ at, status }` of each HTTP request that had to be tried again. With no answer, the status is 0. */
    retries: [],
    /** `{ kind, from, at, to, …counts }`: when it was set up, when it struck and when it was over. */
    faults: [],
    /** Whatever else went wrong, such as a crash or a wait that never ended. */
    troubles: [],
  };
}
