// Reads the escape sequences in a text: those of ISO-2022-JP, and a terminal's colours and links.

import { stripVTControlCharacters } from "node:util";
import Encoding from "encoding-japanese";

const ESC = "\x1b";
/** RFC 1468: ISO-2022-JP is ASCII but for the runs that an escape opens, so it can be read whatever its label says. */
const japanese = new RegExp(`${ESC}(?:\\$[@B]|\\(I)[!-~]*(?:${ESC}\\([BJ])?`, "g");
const STRING_END = `(?:\x07|${ESC}\\\\)`;
/** A terminal shows the words between these two marks as a link (OSC 8). */
const terminalLink = new RegExp(
  `${ESC}\\]8;[\\w=:-]{0,200};([!-~]{1,2000})${STRING_END}([^\\n]{0,200}?)${ESC}\\]8;;${STRING_END}`,
  "g",
);

export function withoutEscapes(text: string): string {
  if (!text.includes(ESC)) return text;
  const decoded = text.replace(japanese, (run) => Encoding.convert(run, { from: "JIS", to: "UNICODE" }));
  return stripVTControlCharacters(decoded.replace(terminalLink, "$2 <$1>"));
}
