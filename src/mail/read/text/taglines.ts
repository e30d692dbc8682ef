// Removes the taglines that devices and apps add, such as "Sent from my iPhone".

import { anyPhrase } from "../languages/vocabulary.ts";
import { folded, isIntroduced, type Line } from "./lines.ts";
import { hasTaskId } from "./shapes.ts";

const brands =
  "iphone|ipad|ipod|android|blackberry|galaxy|samsung|huawei|xiaomi|pixel|xperia|windows|outlook|yahoo|gmail|aol|" +
  "proton ?mail|tuta|spark|superhuman|airmail|mailspring|mailbird|thunderbird|k-9|bluemail|typeapp|zoho|mail\\.ru|" +
  "gmx|web\\.de|agentmail";
const device = new RegExp(`${brands}|${anyPhrase("device")}`);
const sentFrom = new RegExp(anyPhrase("sentFrom"));
const opensWithSentFrom = new RegExp(`^${anyPhrase("sentFrom")}`);
const endsWithSentFrom = new RegExp(`${anyPhrase("sentFrom")}[.。]?$`);
const advertised = /outlook|bluemail|typeapp/;
const getApp = new RegExp(`^${anyPhrase("getApp")} | ?${anyPhrase("getApp")}$`);
const platform = /ios|android|mac/;

const apology = /[,.;-] ?(?:so )?(?:please )?(?:excuse|pardon|forgive|sorry|apologies)\b/;
const sentenceWord = / (?:i|we|it|is|was|are|and|but|to|that|has|have|will) /;
/** What Outlook and Gmail leave in the plain part where a picture stood. */
const imageStandIn = /^\[(?:cid:[^\]]{1,200}|image: [^\]]{0,200})\](?: ?<[^<>]{1,300}>)?$/;

/** Without "Sent from my iPhone" and its kin. */
export function withoutTaglines(lines: Line[]): Line[] {
  return lines.filter(
    (line, index) => line.code || !(imageStandIn.test(line.bare) || (isTagline(line) && !isIntroduced(lines, index))),
  );
}

function isTagline(line: Line): boolean {
  if (line.bare.length < 6 || line.bare.length > 200) return false;
  const lower = folded(line);
  if (!(sentFrom.test(lower) || advertised.test(lower)) || hasTaskId(lower)) return false;
  const words = lower.replace(/<?\(?https?:\S{1,200}/g, "").replace(/[[\]()<>*_]/g, "");
  const claim = (words.split(apology, 1)[0] ?? "").trim();
  const count = claim.split(" ").length;
  if (sentenceWord.test(claim) || /[,?:，？]/.test(claim) || count > 11) return false;
  if (advertised.test(claim) && platform.test(claim) && getApp.test(claim)) return count <= 6;
  // This catches a phone whose brand is not listed: "Sent from my Fairphone 5".
  if (/^sent from my [^.!]{1,25}$/.test(claim) && /\p{Lu}|\d/u.test(line.bare.slice(12))) return true;
  // Chinese and Japanese have no spaces by which to count a sentence's words.
  if (claim.replace(/[^\u3040-\u9fff]/g, "").length > 9) return false;
  return device.test(claim) && (opensWithSentFrom.test(claim) || (count <= 4 && endsWithSentFrom.test(claim)));
}
