import { units } from "../../limits.ts";
import { withTag } from "../../rfc/address.ts";
import type { Account } from "../../server/settings/account.ts";
import type { Finding, Report } from "./finding.ts";
import { serverFailure } from "./fixes.ts";
import { probe, type Route, type Seen } from "./probe.ts";

/** Checks the round trip and then plus addressing, and gives the probe if it came back. */
export async function checkDelivery(
  route: Route,
  account: Account,
  plusAddressing: boolean,
  report: Report,
): Promise<Seen | undefined> {
  const back = await probe(route, route.address);
  if (back && "failed" in back) {
    report("round trip", serverFailure(back.words, "smtp", account));
    return undefined;
  }
  report("round trip", roundTrip(route, back));
  if (back && plusAddressing) report("plus addressing", await checkPlusAddressing(route));
  else if (back) report("plus addressing", { result: "skipped", detail: "INTRAY_PLUS_ADDRESSING is off." });
  return back;
}

function roundTrip(route: Route, back: Seen | undefined): Finding {
  if (!back) {
    return {
      result: "fail",
      detail: notArrived(route, route.address),
      fix: "Check that INTRAY_ADDRESS is the mailbox that IMAP opens, and that no filter moves its mail. If delivery is slow, add --wait 300.",
    };
  }
  if (!back.junk)
    return {
      result: "ok",
      detail: "A probe reached the inbox. That does not show how others' spam filters treat cards.",
    };
  return {
    result: "warn",
    detail: "The probe was filed as junk, as cards may be too.",
    fix: "Set up SPF, DKIM and DMARC for the domain of INTRAY_ADDRESS.",
  };
}

async function checkPlusAddressing(route: Route): Promise<Finding> {
  const to = withTag(route.address, "probe");
  const back = await probe(route, to);
  const fix =
    "Turn on plus addressing at the provider, or set INTRAY_PLUS_ADDRESSING=off. Until then replies are lost.";
  if (!back) return { result: "fail", detail: notArrived(route, to), fix };
  if ("mail" in back) return { result: "ok", detail: `A probe to ${to} arrived.` };
  if (back.failed === "refused") return { result: "fail", detail: `${to} was refused: ${back.words}`, fix };
  return { result: "unknown", detail: `The probe was put off: ${back.words}`, fix: "Run intray doctor again later." };
}

function notArrived({ wait }: Route, to: string): string {
  return `A probe to ${to} was sent, and was not in the inbox or Junk after ${wait / units.SECOND}s.`;
}
