// Reads the calendar part of an invitation, or of an update or answer to one (iMIP, RFC 6047).

import ICAL from "ical.js";
import { limits } from "../../../limits.ts";
import type { Mail } from "../mime/open-mail.ts";
import type { Meeting } from "../reading.ts";

/** What each of RFC 5546's methods does to a meeting. `PUBLISH` is a file like any other, and is not here. */
const effects = {
  REQUEST: "invites",
  ADD: "invites",
  CANCEL: "cancels",
  REPLY: "answers",
  COUNTER: "answers",
  DECLINECOUNTER: "answers",
  REFRESH: "answers",
} as const;

export function meetingIn({ files }: Mail): Meeting | null {
  const part = files.find(({ type }) => type === "text/calendar" || type === "application/ics");
  if (!part || part.bytes.length > limits.jsonBytes) return null;
  try {
    const calendar = ICAL.Component.fromString(new TextDecoder().decode(part.bytes));
    const method = `${calendar.getFirstPropertyValue("method")}`.trim().toUpperCase();
    const event = calendar.getFirstSubcomponent("vevent");
    const uid = event?.getFirstPropertyValue("uid");
    if (!Object.hasOwn(effects, method) || typeof uid !== "string") return null;
    const start = event?.getFirstProperty("dtstart");
    const time = `${start?.getFirstValue() ?? ""}`.replace(/T(\d\d:\d\d):\d\d/, " $1").replace(/Z$/, " UTC");
    const starts = `${time} ${start?.getFirstParameter("tzid") ?? ""}`.trim().slice(0, limits.titleLength);
    return { uid: uid.slice(0, limits.headerLength / 2), effect: effects[method as keyof typeof effects], starts };
  } catch {
    // The part stays a file of the mail, so nothing is lost with it.
    return null;
  }
}
