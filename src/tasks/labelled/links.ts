// Recognises links in a brief's lists: URLs, paths, file names and task ids.

import { looksLikeTaskId } from "../task-id.ts";

const url = /^(?:[a-z][a-z0-9+.-]{1,15}:\/\/|www\.)\S/i;
const path = /^(?:[.~]{0,2}\/\S|[a-z]:\\)|\/$|\/[^/]{1,255}\/|\w\.[a-z][a-z0-9]{1,7}(?:$|[/:#])/i;

export function isUrl(word: string): boolean {
  return url.test(word);
}

/** One URL, path, file name, task id or Markdown link, and nothing else. */
export function isLink(text: string): boolean {
  if (text.startsWith("[") && text.endsWith(")")) return text.split("](").length === 2;
  const bare = text.replace(/^[`<]|[`>]?\.?$/g, "");
  return !/\s/.test(bare) && (isUrl(bare) || path.test(bare) || looksLikeTaskId(bare));
}

/** "a.md, b.md" is two items. "Fast, cheap and good" is one, and so is a URL with a comma in it. */
export function splitLinks(item: string): string[] {
  const pieces = item.split(/[,;](?:\s(?:and\s)?|$)/).map((piece) => piece.trim());
  const links = pieces.filter(Boolean);
  return links.length > 0 && links.every(isLink) ? links : [item];
}
