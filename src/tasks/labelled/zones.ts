// Time zones for deadlines: finding one by name, and turning a reading of its clock into an instant.

import { units } from "../../limits.ts";

/** A clock, as the milliseconds that it is ahead of UTC at an instant. */
export type Zone = (instant: number) => number;

export interface NamedZone {
  zone: Zone;
  /**
   * The offset that the name implies. "EST" in July could mean New York's clock or UTC−5, so a date is accepted only
   * when the zone has this offset.
   */
  promised?: number;
}

/** Names that mean different places to different people (CST, IST, AST) are left out, and so give no date. */
const abbreviations = new Map<string, [place: string, hours?: number]>([
  ["utc", ["UTC"]],
  ["gmt", ["UTC"]],
  ["z", ["UTC"]],
  ["bst", ["Europe/London", 1]],
  // In common use these two name the region's clock all year.
  ["cet", ["Europe/Berlin"]],
  ["eet", ["Europe/Athens"]],
  ["cest", ["Europe/Berlin", 2]],
  ["eest", ["Europe/Athens", 3]],
  ["et", ["America/New_York"]],
  ["est", ["America/New_York", -5]],
  ["edt", ["America/New_York", -4]],
  ["ct", ["America/Chicago"]],
  ["cdt", ["America/Chicago", -5]],
  ["mt", ["America/Denver"]],
  ["mst", ["America/Denver", -7]],
  ["mdt", ["America/Denver", -6]],
  ["pt", ["America/Los_Angeles"]],
  ["pst", ["America/Los_Angeles", -8]],
  ["pdt", ["America/Los_Angeles", -7]],
  ["sgt", ["Asia/Singapore"]],
  ["hkt", ["Asia/Hong_Kong"]],
  ["jst", ["Asia/Tokyo"]],
  ["kst", ["Asia/Seoul"]],
  ["aest", ["Australia/Sydney", 10]],
  ["aedt", ["Australia/Sydney", 11]],
  ["nzst", ["Pacific/Auckland", 12]],
  ["nzdt", ["Pacific/Auckland", 13]],
]);

export const processZone: Zone = (instant) => -new Date(instant).getTimezoneOffset() * units.MINUTE;

/** An abbreviation, an offset ("utc+2", "+05:30") or an IANA name, in lower case. */
export function zoneNamed(name: string): NamedZone | undefined {
  const offset = offsetIn(name);
  if (offset !== undefined) return { zone: () => offset };
  const [place, hours] = abbreviations.get(name) ?? (/^[a-z]{1,20}\/[a-z]/.test(name) ? [name] : []);
  const zone = place && zoneOf(place);
  return zone ? { zone, promised: hours && hours * units.HOUR } : undefined;
}

function offsetIn(text: string): number | undefined {
  const [, sign, hours, minutes = "0"] = /^(?:utc|gmt)?([+−-])(0?\d|1[0-4])(?::?([0-5]\d))?$/i.exec(text) ?? [];
  return sign ? (sign === "+" ? 1 : -1) * (Number(hours) * units.HOUR + Number(minutes) * units.MINUTE) : undefined;
}

function zoneOf(timeZone: string): Zone | undefined {
  try {
    const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    return (instant) => offsetIn(format.format(instant).split(" ").at(-1) ?? "") ?? 0;
  } catch {
    // Intl has no other way to say that it does not know the place.
    return undefined;
  }
}

/**
 * The instants at which the zone's clock shows `wall`, which is given as if that clock were UTC. None in the hour
 * that is skipped in spring, and two, in order, in the hour that is repeated in autumn.
 */
export function instantsAt(wall: number, zone: Zone): number[] {
  const offsets = new Set([zone(wall - units.DAY), zone(wall + units.DAY)]);
  return [...offsets].map((offset) => wall - offset).filter((instant) => instant + zone(instant) === wall);
}
