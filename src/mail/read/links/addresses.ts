// Finds the addresses of links in a text, and tells a link to a file from one to a home page or a profile.

const address = /(?<![a-z])(?:[a-z][a-z\d]{1,10}:\/\/|www\.)[^\s<>[\]"]+/gi;

const EXTENSION =
  "\\.(?:pdf|docx?|xls[xm]?|pptx?|od[tsp]|pages|numbers|key|rtf|txt|md|csv|tsv|json|xml|log|zip|7z|rar|t?gz|tar|" +
  "png|jpe?g|heic|svg|psd|mp[34]|mov|wav|m4a|eml)";
const fileName = new RegExp(`[^\\s.]${EXTENSION}(?![\\w.@-])`, "i");
/** A filter may have wrapped the address in its own, so these are looked for anywhere in it. */
const fileHost =
  /[/.](?:drive|docs|sheets|slides|files?|share|sharepoint|onedrive|1drv|dropbox|box|i?cloud|nextcloud|wetransfer|we|transfer|downloads?|mega|notion|figma|loom)\.[\w.-]{2,60}\/\S/i;
const filePath =
  /\w\/(?:files?|d|documents?|spreadsheets|folders|shared?|downloads?|attachments?|:\w:|index\.php\/s)\/\S/i;
const homePage = /^[^/?]*(?:\/(?:[a-z]{2}(?:-[a-z]{2})?)?)?(?:\?utm_.*)?$/;
const profile = /(?:^|[/.])(?:linkedin|facebook|twitter|x|instagram|youtube|tiktok|xing|calendly)\.com\b|^aka\.ms\//;

/** What Outlook and Gmail leave in the plain part where a picture stood. */
export const PICTURE = "\\[(?:cid:|image: |https?://)[^\\]]{0,300}\\]";
const picture = new RegExp(PICTURE, "g");

export function addressesIn(text: string): string[] {
  return text.match(address) ?? [];
}

/** The form in which addresses are compared: as a person would type one, less the punctuation that may follow it. */
export function typed(target: string): string {
  return target
    .toLowerCase()
    .replace(/^(?:https?:\/\/|mailto:)?(?:www\.)?/, "")
    .replace(/[/.,;:!?)*_'’]{1,8}$/, "");
}

/** Whether the line links to a file, as its label or its address shows. A picture's own name is no label. */
export function linksToFile(line: string): boolean {
  const words = withoutPictures(line);
  const targets = addressesIn(words).map((target) => target.replace(/%2f/gi, "/"));
  if (targets.every(isHomeOrProfile)) return false;
  const isFile = (target: string): boolean => [fileHost, filePath, fileName].some((shape) => shape.test(target));
  return isFileName(words.replace(address, "")) || targets.some(isFile);
}

export function isFileName(label: string): boolean {
  return fileName.test(label);
}

export function isHomeOrProfile(target: string): boolean {
  return homePage.test(typed(target)) || profile.test(typed(target));
}

export function withoutPictures(text: string): string {
  return text.replace(picture, "");
}

/** Whether a picture is a logo or the like, by where it leads or by the `words` that name it. */
export function looksLikeLogo(target: string, words: string): boolean {
  return isHomeOrProfile(target) || /logo|icon|banner|signature/i.test(words);
}
