// The badges that show a received mail's fate or an outgoing mail's state.

import type { Fate, SendState } from "../../tasks/mail-record.ts";
import type { QueuedView, ReceivedView } from "../../tasks/wire/outputs.ts";
import { badge, type Html, type Tone } from "./pieces.ts";

const looks = {
  applied: ["Applied", "good"],
  noted: ["Noted", "busy"],
  refused: ["Refused", "bad"],
  held: ["Held", "warn"],
  automatic: ["Automatic", "plain"],
  duplicate: ["Duplicate", "plain"],
  failed: ["Failed", "bad"],
  queued: ["Queued", "plain"],
  waiting: ["Held back", "warn"],
  sent: ["Sent", "plain"],
  skipped: ["Not sent", "plain"],
  bounced: ["Bounced", "bad"],
} satisfies Record<Fate | SendState, [string, Tone]>;

export function sendBadge(state: Fate | SendState): Html {
  const [label, tone]: [string, Tone] = looks[state];
  return badge(label, tone);
}

export function mailBadge(mail: ReceivedView | QueuedView): Html {
  const state = "state" in mail ? mail.state : mail.fate;
  return state ? sendBadge(state) : badge("Pending");
}
