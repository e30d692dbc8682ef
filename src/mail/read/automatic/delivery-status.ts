// Reads the fields of a delivery status notification (RFC 3464).

import type { Parts } from "../parts.ts";
import { textOf } from "./returned-mail.ts";

export type Outcome = "bounce" | "delay" | "report";

/** One recipient's block in a delivery status notification (RFC 3464 §2.3). */
export type RecipientStatus = { outcome: Outcome | null; addresses: string; status: string; diagnostic: string };

/** The actions of RFC 3464 §2.3.3, and the words that servers write instead, with the worst outcome first. */
const actions: [Outcome, RegExp][] = [
  ["bounce", /^(?:fail|expired|undeliverable)/i],
  ["delay", /^(?:delay|defer)/i],
  ["report", /^(?:deliver|relayed|expanded)/i],
];

const field = /^\s{0,10}(original-recipient|final-recipient|action|status|diagnostic-code)\s?:/i;

export function statusPart(parts: Parts): string | undefined {
  const part = parts.attachments.find(({ type }) => /^message\/(?:global-)?delivery-status$/.test(type));
  return part && textOf(part);
}

/** The recipient who fared worst. The text may also be a body, since some servers put the fields there. */
export function worstStatus(text: string): RecipientStatus | undefined {
  const statuses = readBlocks(text).map(toStatus);
  const ranked = actions.map(([outcome]) => statuses.find((status) => status.outcome === outcome));
  return ranked.find(Boolean) ?? statuses.find((status) => status.addresses.includes("@"));
}

/** A field that comes again starts the next block, since not every server leaves a blank line. */
function readBlocks(text: string): Map<string, string>[] {
  let block = new Map<string, string>();
  const blocks = [block];
  let open: string | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    const match = field.exec(line);
    const name = match?.[1]?.toLowerCase();
    if (match && name) {
      if (block.has(name) || (name.endsWith("recipient") && block.has("final-recipient") && block.has("action"))) {
        block = new Map();
        blocks.push(block);
      }
      block.set(name, line.slice(match[0].length).trim());
      open = name;
    } else if (open && /^[ \t]+\S/.test(line)) {
      block.set(open, `${block.get(open)} ${line.trim()}`);
    } else {
      open = undefined;
    }
  }
  return blocks;
}

function toStatus(block: Map<string, string>): RecipientStatus {
  const status = block.get("status") ?? "";
  const stated = actions.find(([, pattern]) => pattern.test(block.get("action") ?? ""))?.[0];
  return {
    outcome: stated ?? (status.startsWith("5.") ? "bounce" : null),
    // The original recipient is the address we wrote to. The final one may be where an alias led.
    addresses: `${block.get("original-recipient") ?? ""} ${block.get("final-recipient") ?? ""}`,
    status,
    diagnostic: (block.get("diagnostic-code") ?? "").replace(/^[\w-]{1,30}\s?;\s?/, ""),
  };
}
