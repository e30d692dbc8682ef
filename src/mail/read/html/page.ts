// The page on which the text of an HTML body is laid out in lines.

import { MOST_LINES } from "../text/lines.ts";

/** The context of a piece of text: its quote depth, and whether it is code, preformatted or struck through. */
export type Setting = { depth: number; code: boolean; keepsLines: boolean; struck: boolean };

type Row = { text: string; depth: number; code: boolean };

/** Quote marks stop here, or text nested n deep would grow with the square of n. */
const MOST_QUOTE_MARKS = 8;

/** Lays visible text out in lines, as a plain-text client would have sent it. */
export class Page {
  readonly #rows: Row[] = [];
  /** Past `MOST_LINES` only the words are kept, to bound memory. */
  readonly #rest: string[] = [];
  #row: Row | null = null;
  #gap = "";
  #bullet = "";
  /** The line has an open `~~`. */
  #striking = false;
  /** A table cell has opened since the last words, which `#last` holds. */
  #newCell = false;
  #last = "";
  /** Whether any words outside a quote have been written. */
  hasOwnWords = false;

  get length(): number {
    return this.#rows.length;
  }

  write(text: string, setting: Setting): void {
    if (setting.keepsLines) {
      for (const [index, piece] of text.replaceAll("\u00a0", " ").split("\n").entries()) {
        if (index > 0) this.breakLine(setting);
        if (piece) this.#append(piece, setting);
      }
      return;
    }
    const spaced = text.replace(/[ \t\n\f\u00a0]{2,}|[\t\n\f\u00a0]/g, " ");
    const words = spaced.trim();
    if (spaced.startsWith(" ")) this.separate(" ");
    if (words) this.#append(words, setting);
    if (spaced.endsWith(" ")) this.separate(" ");
  }

  /** Puts `gap` before the next words, if they are on this line. */
  separate(gap: string): void {
    if (gap.length > this.#gap.length) this.#gap = gap;
  }

  /** Starts a table cell. A bar will part it from the cell before, unless a colon or a bullet does so already. */
  startCell(): void {
    this.#newCell = true;
    this.separate(" ");
  }

  /** Puts a list mark before the next words. */
  bullet(mark: string): void {
    this.#bullet = mark;
  }

  endLine(): void {
    this.#endStrike();
    if (this.#row && this.length < MOST_LINES) this.#rows.push(this.#row);
    else if (this.#row) this.#rest.push(this.#row.text);
    this.#row = null;
  }

  /** Ends the line even if it is empty, as `<br>` does. */
  breakLine({ depth, code }: Setting): void {
    if (this.#row) this.endLine();
    else if (this.length < MOST_LINES && (code || this.#rows.at(-1)?.text)) this.#rows.push({ text: "", depth, code });
  }

  endParagraph(setting: Setting): void {
    this.endLine();
    this.breakLine({ ...setting, code: false });
  }

  /** Makes a quote of everything since the page was `start` lines long. */
  quoteFrom(start: number): void {
    this.endLine();
    for (const row of this.#rows.slice(start)) row.depth++;
  }

  toString(): string {
    this.endLine();
    const ticks = this.#rows.reduce((most, row) => Math.max(most, /^\s*(`{3,20})/.exec(row.text)?.[1]?.length ?? 0), 2);
    const fence = "`".repeat(ticks + 1);
    const lines: string[] = [];
    let fenced = false;
    for (const row of this.#rows) {
      // Thunderbird quotes plain text in <pre>, so code counts only outside quotes.
      const code = row.code && row.depth === 0;
      if (code !== fenced) lines.push(fence);
      fenced = code;
      lines.push(row.depth > 0 ? `${">".repeat(Math.min(row.depth, MOST_QUOTE_MARKS))} ${row.text}` : row.text);
    }
    if (fenced) lines.push(fence);
    if (this.#rest.length > 0) lines.push(this.#rest.join(" "));
    return lines.join("\n");
  }

  #endStrike(): void {
    if (this.#row && this.#striking) this.#row.text += "~~";
    this.#striking = false;
  }

  #append(text: string, { depth, code, struck }: Setting): void {
    if (!struck) this.#endStrike();
    const words = struck && !this.#striking ? `~~${text}` : text;
    this.#striking = struck;
    if (this.#row) {
      if (this.#newCell && !/[:：•·|]/.test(this.#last.slice(-1) + text.charAt(0))) this.#gap = " | ";
      // A line that opens with code and goes on in prose is no code block, so its code goes in backticks.
      if (this.#row.code && !code) this.#row = { text: `\`${this.#row.text}\``, depth, code };
      this.#row.text += this.#gap + words;
    } else {
      this.#row = { text: this.#bullet + words, depth, code };
    }
    this.#last = text;
    this.#newCell = false;
    this.#gap = "";
    this.#bullet = "";
    this.hasOwnWords ||= depth === 0;
  }
}
