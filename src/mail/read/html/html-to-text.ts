// Converts an HTML body to the text that a person would see.

import { typed } from "../links/addresses.ts";
import { isBannerMark } from "../text/marked-banners.ts";
import { Page, type Setting } from "./page.ts";
import { addRules, isVisible, type Look, lookOf, pageLook, type StyleSheet } from "./visibility.ts";
import { type Attributes, blocks, walkHtml } from "./walk-html.ts";

/** An image that the HTML shows from a part of the mail. */
export type Picture = {
  contentId: string;
  width: number | null;
  height: number | null;
  quoted: boolean;
  hidden: boolean;
  inLink: boolean;
  /** Inside the markup that a client puts around a signature. */
  inSignature: boolean;
  /** How many lines of the text stand above it. */
  line: number;
};

/** A link, or a picture on the web, whose address the text gives after its label. */
export type Link = Pick<Picture, "quoted" | "inSignature" | "line"> & {
  target: string;
  label: string;
  isPicture: boolean;
  /** The last words before the label. */
  before: string;
};

/** `count` is the number of the latest item, or null in an unordered list. `width` is that of the item's mark. */
type List = { count: number | null; indent: number; width: number };

type Element = Setting & {
  look: Look;
  inSignature: boolean;
  inLink: boolean;
  list: List | null;
  onClose?: () => void;
};

/** The classes and ids of the elements in which clients wrap an earlier mail. Webmail adds its own prefix to them. */
const historyMarkup =
  /gmail_quote|yahoo_quoted|protonmail_quote|zmail_extra|olk_src_body_section|front-blockquote|tutanota_quote|missive_quote/i;
const signatureMarkup =
  /gmail_signature|moz-signature|protonmail_signature_block|front-signature|(?:^| )(?:x_)?signature(?: |$)/i;
const outlookHeaderMarkup = /divRplyFwdMsg/;
/** A `mailto:` link with a subject or a body is a button, such as a card's, and no address to keep. */
const linkTarget = /^(?:[a-z][a-z\d]{1,10}:\/\/|www\.|mailto:[^?]*$)/i;
const codeTags = new Set(["pre", "code", "samp"]);
const struckTags = new Set(["s", "strike", "del"]);
const paragraphs = new Set(["p", "h1", "h2", "h3", "h4", "h5", "h6"]);

const styledSides = { width: /(?<![\w-])width: ?([\d.]{1,8})px/, height: /(?<![\w-])height: ?([\d.]{1,8})px/ };
const WIDEST_LOGO = 250;

/** Indents stop here, or a list nested n deep would grow with the square of n. */
const WIDEST_INDENT = 18;

/** Enough of the words before a link to find its place in the plain part. */
const BEFORE_LENGTH = 60;

/** The text that a person would see, with quotes marked by `>`, code fenced and a signature under `--`. */
export function htmlToText(html: string): { text: string; pictures: Picture[]; links: Link[] } {
  const page = new Page();
  const pictures: Picture[] = [];
  const links: Link[] = [];
  const sheet = styleSheet(html);
  const body: Element = {
    depth: 0,
    code: false,
    keepsLines: false,
    struck: false,
    look: pageLook,
    inSignature: false,
    inLink: false,
    list: null,
  };
  const stack = [body];
  let quotes = 0;
  let inHistory = false;
  let written = "";
  let recent = "";
  /** What the last picture in the open link is called, or null if it has none. */
  let linked: string | null = null;
  let superscript = false;

  const writeLine = (text: string, element: Element): void => {
    page.endLine();
    page.write(text, { ...element, code: false, struck: false });
    page.endLine();
  };

  /** Gmail puts inline answers inside its quote wrapper, so only a wrapper with no blockquote in it is all history. */
  const watchHistory = (element: Element): void => {
    page.endLine();
    const [start, quotesBefore, picturesBefore, linksBefore] = [page.length, quotes, pictures.length, links.length];
    inHistory = true;
    element.onClose = () => {
      inHistory = false;
      if (quotes > quotesBefore) return;
      page.quoteFrom(start);
      for (const inside of [...pictures.slice(picturesBefore), ...links.slice(linksBefore)]) inside.quoted = true;
    };
  };

  /** A picture gets the stand-in that Gmail's plain part would have, on a line of its own. */
  const writeLink = (element: Element, link: Pick<Link, "target" | "label" | "isPicture" | "before">): void => {
    if (link.isPicture) writeLine(`${link.label} <${link.target}>`, element);
    else page.write(` <${link.target}>`, element);
    links.push({ quoted: element.depth > 0, inSignature: element.inSignature, line: page.length, ...link });
  };

  /** "The report is <a>here</a>" is useless without the link's target, so the target is written after the label. */
  const watchLink = (element: Element, target: string): void => {
    const before = recent;
    element.inLink = true;
    [written, linked] = ["", null];
    element.onClose = () => {
      const label = written.replace(/\s+/g, " ").trim();
      if (label && typed(label) !== typed(target)) writeLink(element, { target, label, before, isPicture: false });
      else if (!label && linked !== null) writeLink(element, { target, label: linked, before, isPicture: true });
    };
  };

  const showImage = (attributes: Attributes, element: Element): void => {
    const source = attributes.get("src")?.trim() ?? "";
    const [width, height] = [pixels(attributes, "width"), pixels(attributes, "height")];
    const { inLink, inSignature, depth, look } = element;
    if (/^cid:/i.test(source)) {
      const contentId = source.slice(4).replaceAll("%40", "@");
      const hidden = look.removed;
      pictures.push({ contentId, width, height, quoted: depth > 0, hidden, inLink, inSignature, line: page.length });
    }
    if (look.removed || inSignature) return;
    const name = (attributes.get("alt") ?? "")
      .slice(0, 100)
      .replace(/[\s[\]]+/g, " ")
      .trim();
    const label = `[image: ${name}]`;
    if (inLink) linked = label;
    else if (isWebPicture(source, name, Math.max(width ?? 0, height ?? 0)))
      writeLink(element, { target: source, label, before: recent, isPicture: true });
  };

  const open = (name: string, attributes: Attributes): void => {
    const parent = stack.at(-1) ?? body;
    const look = lookOf(name, attributes, parent.look, sheet);
    // The fields are copied by name, since a spread here would be half the cost of the whole conversion.
    const { depth, code, keepsLines, struck, inSignature, inLink, list } = parent;
    const element: Element = { depth, code, keepsLines, struck, inSignature, inLink, list, look, onClose: undefined };
    stack.push(element);
    if (name === "img") showImage(attributes, element);
    if (look.removed) return;

    const href = name === "a" && !parent.inLink ? (attributes.get("href")?.trim() ?? "") : "";
    const markup = attributes.size > 0 ? `${attributes.get("class") ?? ""} ${attributes.get("id") ?? ""}` : "";
    // Outlook ("Mso" classes) makes every line a paragraph with no margins, so those count as plain lines.
    if (paragraphs.has(name) && !markup.includes("Mso")) {
      page.endParagraph(parent);
      element.onClose = () => page.endParagraph(parent);
    } else if (blocks.has(name)) page.endLine();

    element.code ||= codeTags.has(name) && !markup.includes("moz-");
    element.struck ||= struckTags.has(name) || (attributes.get("style") ?? "").includes("line-through");
    element.keepsLines =
      name === "pre" || (look.keepsLines === parent.look.keepsLines ? parent.keepsLines : look.keepsLines);
    if (name === "br") page.breakLine(element);
    else if (name === "hr") writeLine("---", element);
    else if (name === "td" || name === "th") page.startCell();
    else if (name === "sup") superscript = true;
    else if (name === "ul" || name === "ol") element.list = listOf(name, attributes, parent.list);
    else if (name === "li") page.bullet(nextMark(parent.list));
    else if (linkTarget.test(href)) {
      watchLink(element, href.replace(/[\n\t]/g, "").replaceAll(" ", "%20"));
    } else if (name === "blockquote" && !isIndent(attributes)) {
      element.depth++;
      quotes++;
    } else if (historyMarkup.test(markup) && !inHistory) watchHistory(element);
    else if (outlookHeaderMarkup.test(markup)) writeLine("_".repeat(32), element);
    else if (signatureMarkup.test(markup) && !parent.inSignature) {
      element.inSignature = true;
      // If no words stand above the signature, the sender has typed the message into its box, so it is not marked.
      if (page.hasOwnWords) writeLine("--", element);
    }
  };

  walkHtml(html, {
    open,
    close(name) {
      const element = stack.pop() ?? body;
      if (element.look.removed) return;
      element.onClose?.();
      if (name === "sup") superscript = false;
      if (blocks.has(name)) page.endLine();
    },
    text(text) {
      const element = stack.at(-1) ?? body;
      // A filter's hidden marks show where its banner ends, so they are written for the step that removes it.
      if (!isVisible(element.look)) return isBannerMark(text) ? writeLine(text, element) : undefined;
      // 10<sup>2</sup> is not 102, but 1<sup>st</sup> is 1st.
      page.write(superscript && /^-?\d/.test(text) ? `^${text}` : text, element);
      superscript = false;
      if (element.inLink) written += text;
      if (text.trim()) recent = (recent + text).slice(-BEFORE_LENGTH);
    },
  });
  return { text: page.toString().replaceAll("\0", ""), pictures, links };
}

function listOf(name: string, attributes: Attributes, outer: List | null): List {
  const start = Number(/^\d{1,6}$/.exec(attributes.get("start") ?? "")?.[0] ?? 1);
  const indent = outer ? Math.min(outer.indent + outer.width, WIDEST_INDENT) : 0;
  return { count: name === "ol" ? start - 1 : null, indent, width: 2 };
}

function nextMark(list: List | null): string {
  if (!list) return "- ";
  const mark = list.count === null ? "- " : `${++list.count}. `;
  list.width = mark.length;
  return " ".repeat(list.indent) + mark;
}

/** Style rules apply to the whole document wherever they stand, so they are collected before the walk. */
function styleSheet(html: string): StyleSheet {
  const sheet: StyleSheet = new Map();
  let start = -1;
  for (const { 0: tag, index } of html.matchAll(/<\/?style\b/gi)) {
    if (!tag.includes("/")) start = index;
    else if (start >= 0) {
      const element = html.slice(start, index);
      addRules(element.slice(element.indexOf(">") + 1), sheet);
      start = -1;
    }
  }
  return sheet;
}

/** The indent button of Gmail and Apple Mail makes a blockquote with no bar. */
function isIndent(attributes: Attributes): boolean {
  const style = attributes.get("style") ?? "";
  return (
    !attributes.has("type") &&
    /border: ?none/.test(style) &&
    /0(?:px)? 40px/.test(style) &&
    !style.includes("border-left")
  );
}

function pixels(attributes: Attributes, side: keyof typeof styledSides): number | null {
  const styled = styledSides[side].exec(attributes.get("style") ?? "")?.[1];
  return Number(styled ?? attributes.get(side)?.replace("px", "")) || null;
}

/** Leaves out trackers, emoji and logos. `longest` is the longer side that the HTML gives, or 0. */
function isWebPicture(source: string, name: string, longest: number): boolean {
  if (!/^https?:\/\/\S+$/i.test(source)) return false;
  return longest > 0 ? longest > WIDEST_LOGO : /\p{L}/u.test(name) || /\.(?:png|jpe?g|svg|webp)$/i.test(source);
}
