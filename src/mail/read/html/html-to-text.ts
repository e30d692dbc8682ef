// Converts an HTML body to the text that a person would see.

import { Page, type Setting } from "./page.ts";
import { addRules, isVisible, type Look, lookOf, pageLook, type StyleSheet } from "./visibility.ts";
import { type Attributes, blocks, walkHtml } from "./walk-html.ts";

/** An image that the HTML shows from a part of the mail. */
export type Picture = {
  contentId: string;
  width: number | null;
  height: number | null;
  quoted: boolean;
  /** Hidden, or inside a link or a signature's markup. */
  decorative: boolean;
  /** How many lines of the text stand above it. */
  line: number;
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
const codeTags = new Set(["pre", "code", "samp"]);
const struckTags = new Set(["s", "strike", "del"]);
const paragraphs = new Set(["p", "h1", "h2", "h3", "h4", "h5", "h6"]);

/** Indents stop here, or a list nested n deep would grow with the square of n. */
const WIDEST_INDENT = 18;

/** The text that a person would see, with quotes marked by `>`, code fenced and a signature under `--`. */
export function htmlToText(html: string): { text: string; pictures: Picture[] } {
  const page = new Page();
  const pictures: Picture[] = [];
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
  let superscript = false;

  const writeLine = (text: string, element: Element): void => {
    page.endLine();
    page.write(text, { ...element, code: false, struck: false });
    page.endLine();
  };

  /** Gmail puts inline answers inside its quote wrapper, so only a wrapper with no blockquote in it is all history. */
  const watchHistory = (element: Element): void => {
    page.endLine();
    const [start, quotesBefore, picturesBefore] = [page.length, quotes, pictures.length];
    inHistory = true;
    element.onClose = () => {
      inHistory = false;
      if (quotes > quotesBefore) return;
      page.quoteFrom(start);
      for (const picture of pictures.slice(picturesBefore)) picture.quoted = true;
    };
  };

  /** "The report is <a>here</a>" is useless without the link's target, so the target is written after the label. */
  const watchLink = (element: Element, target: string): void => {
    written = "";
    element.onClose = () => {
      const label = written.trim();
      if (label && !/^\S+[./]\S+$/.test(label.slice(0, 100))) page.write(` <${target}>`, element);
    };
  };

  const open = (name: string, attributes: Attributes): void => {
    const parent = stack.at(-1) ?? body;
    const look = lookOf(name, attributes, parent.look, sheet);
    // The fields are copied by name, since a spread here would be half the cost of the whole conversion.
    const { depth, code, keepsLines, struck, inSignature, inLink, list } = parent;
    const element: Element = { depth, code, keepsLines, struck, inSignature, inLink, list, look, onClose: undefined };
    stack.push(element);
    if (name === "img") pictures.push(...pictureOf(attributes, element, page.length));
    if (look.removed) return;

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
    else if (name === "a" && /^https?:/i.test(attributes.get("href") ?? "") && !parent.inLink) {
      element.inLink = true;
      watchLink(element, attributes.get("href") ?? "");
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
      if (!isVisible(element.look)) return;
      // 10<sup>2</sup> is not 102, but 1<sup>st</sup> is 1st.
      page.write(superscript && /^-?\d/.test(text) ? `^${text}` : text, element);
      superscript = false;
      if (element.inLink) written += text;
    },
  });
  return { text: page.toString().replaceAll("\0", ""), pictures };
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

function pictureOf(attributes: Attributes, element: Element, line: number): Picture[] {
  const source = attributes.get("src") ?? "";
  if (!/^cid:/i.test(source)) return [];
  const pixels = (side: string): number | null => Number((attributes.get(side) ?? "").replace("px", "")) || null;
  return [
    {
      contentId: source.slice(4).replaceAll("%40", "@"),
      width: pixels("width"),
      height: pixels("height"),
      quoted: element.depth > 0,
      decorative: element.inSignature || element.inLink || element.look.removed,
      line,
    },
  ];
}
