// Pieces for the regular expressions that look for words in what members write.

/** White space, with the invisible marks that phones and right-to-left clients add. */
export const SPACE = "\\s\\u200b-\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069";
export const EMOJI = "\\p{Extended_Pictographic}\\p{Emoji_Modifier}\\ufe0e\\ufe0f✓✗";
export const WORD_END = "(?![\\p{L}\\p{N}])";

/** A pattern's source for any one of these phrases, longest first. */
export function anyOf(phrases: readonly string[]): string {
  const sources = phrases
    .toSorted((a, b) => b.length - a.length)
    .map((phrase) => phrase.replaceAll(" ", "[\\s_-]{1,3}").replaceAll("'", "['’‘ʼ]?"));
  return `(?:${sources.join("|")})`;
}

/** A pattern's source for any one whole phrase of a list that has commas between. */
export function wordFrom(list: string): string {
  return `${anyOf(list.split(/,\s+/))}${WORD_END}`;
}
