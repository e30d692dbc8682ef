// Recognises the lines of a signature: a name, a job title, and ways to get in touch.

import { fold, phrases } from "../languages/vocabulary.ts";
import { folded, type Line } from "./lines.ts";
import { hasAddress, isFirstPerson } from "./shapes.ts";

const phone = /(?<![\w.-])(?:\(?\+ ?\(?\d|\(?\d{2,4}\)?[ ./-]\d{2,4})[\d ()./-]{3,20}\d/;
/** A home page or a profile. A link that goes deeper may be the result. */
const site = /(?:^|[ <|(])(?:www\.|https?:\/\/)[\w.-]{3,80}\/?(?:in\/[\w-]{1,60}\/?)?(?:$|[ >|)])|^@\w{2,30}$/;
const contactLabel = new RegExp(`^(?:[tmpfewd]|${[...phrases("contact")].join("|")})\\.? ?[:：]`, "i");

export function isName(line: Line | undefined): boolean {
  const name = (line?.bare ?? "").replace(/^[-–—/~* ]{1,3}/, "").split(/ [|–—-] |, /, 1)[0] ?? "";
  return name.length <= 40 && /^[\p{Lu}\p{Lo}][\p{L}\p{M}.'’ *()-]*$/u.test(name) && lowerCaseWords(name) <= 1;
}

export function isSender(line: Line | undefined, senderName: string): boolean {
  const known = fold(senderName).split(/[^\p{L}]+/u);
  const words = folded(line).match(/\p{L}{2,}/gu) ?? [];
  return words.slice(0, 2).some((word) => known.includes(word));
}

export function isContact({ bare }: Line): boolean {
  const isNumber = phone.test(bare) && !/\d{4}-\d\d-\d\d/.test(bare);
  return isNumber || contactLabel.test(bare) || hasAddress(bare) || site.test(bare);
}

/** Whether a line below a name may be a condition, such as "Max 400 EUR", though it has the shape of a job title. */
export function mayBeTerms(text: string): boolean {
  return /[$€£] ?\d|\d ?(?:[€£]|EUR|USD|GBP)|\b(?:max|budget)\b.*\d|\b(?:is|are|only|if)\b/i.test(text);
}

/** Outside English, titles and streets are in lower case, so more such words are allowed above a contact line. */
export function areDetails(lines: Line[]): boolean {
  const lastContact = lines.findLastIndex(isContact);
  return lines.every((line, index) =>
    isDetail(line, index < lastContact || (lastContact >= 0 && /<https?:/.test(line.bare))),
  );
}

/** A job title, a company or a way to get in touch: anything but a sentence, a list item or a result. */
function isDetail({ bare }: Line, lenient: boolean): boolean {
  if (bare.length > 160 || /^(?:[-*•|] |\d{1,2}[.)] |#)|[?。]$/.test(bare)) return false;
  if (contactLabel.test(bare)) return true;
  if (bare.includes("://") && !site.test(bare) && !/<https?:/.test(bare)) return false;
  const words = bare
    .replace(/<[^<>]{0,200}>/g, "")
    .split(" ")
    .filter((word) => !/@.|:\/\/|^www\./.test(word))
    .join(" ");
  if (/\p{L} ?: |\p{Ll}{4}[.!] ?$/u.test(words)) return false;
  const lowerCase = lowerCaseWords(words);
  if (lenient && lowerCase <= 3 && !words.endsWith(":") && !isFirstPerson({ bare })) return true;
  return lowerCase === 0 || (lowerCase <= 2 && (words.match(/\p{Lu}/gu)?.length ?? 0) >= lowerCase);
}

function lowerCaseWords(text: string): number {
  return text.match(/(?:^| )\p{Ll}{3}/gu)?.length ?? 0;
}
