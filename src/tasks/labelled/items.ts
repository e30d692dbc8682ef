// Splits the value of a labelled section into list items.

import { headingLevel, labelOf } from "./label.ts";
import { afterMark, fenceOpenedBy, isUnder, isWrapped, type Line, linesOf, NESTING, outdented } from "./lines.ts";
import { isLink } from "./links.ts";
import { type Section, valueLines } from "./section.ts";

interface Item {
  opener: Line;
  /** It starts on the label's own line. */
  inline: boolean;
  texts: string[];
}

export function saysNone(text: string): boolean {
  return /^[*_(]{0,3}(?:none|n\/a)\.?[*_)]{0,3}\.?$/i.test(text);
}

/** The items of a list. Wrapped lines and nested bullets stay in their item, line breaks and all. */
export function itemsOf(section: Section): string[] {
  const { label } = section;
  const lines = valueLines(section);
  const grouped = lines.filter((line) => !isUnder(line, label.line) && isLeadIn(line)).length > 1;
  const inline = linesOf(label.value).filter((line) => line.words);
  const items: Item[] = inline.map((line) => ({ opener: label.line, inline: true, texts: [afterMark(line)] }));

  for (const [index, line] of lines.entries()) {
    const item = items.at(-1);
    if (item && continues(item, line, lines[index - 1] ?? label.line, grouped)) {
      const { indent, mark } = item.opener;
      item.texts.push(outdented(line, item.inline && !line.fenced ? line.indent : indent + (mark.length || NESTING)));
    } else {
      const text = line.text.trimStart().slice(line.mark.length || headingLevel(line));
      items.push({ opener: line, inline: false, texts: [text] });
    }
  }

  const texts = items.map((item) => item.texts.join("\n").trim()).filter(Boolean);
  const said = texts.length === 1 && texts.every(saysNone) ? [] : texts;
  return label.aside ? [label.aside, ...said] : said;
}

function continues({ opener, inline }: Item, line: Line, previous: Line, grouped: boolean): boolean {
  if (!line.words || line.fenced) return true;
  if (inline && line.mark) return false;
  if (isUnder(line, opener)) return true;
  if (isLeadIn(line)) return false;
  if (grouped && !inline && isLeadIn(opener)) return true;
  if (line.mark) return false;
  if (fenceOpenedBy(line)) return true;
  if (!previous.words) return false;
  // CommonMark §5.2: the rest of a bullet's paragraph need not be indented.
  if (opener.mark && !inline) return true;
  return isWrapped(line, previous) && !isLink(line.words.split(" ", 1)[0] ?? "");
}

/**
 * A subheading above some bullets, such as "Pending:". In a list with two or more, each makes one item with its
 * bullets.
 */
function isLeadIn(line: Line): boolean {
  if (line.mark) return false;
  const label = labelOf(line);
  return headingLevel(line) > 0 || (label !== null && !label.value && (label.bold || label.separator === ":"));
}
