// The Authentication-Results header, RFC 8601 §2.2. Providers echo text that the sender chose inside its comments and
// quoted strings, so it is split by its grammar, not searched for a pass.

/** One check, such as `dkim=pass header.d=example.com`. All is in lower case. */
export type Check = { method: string; result: string; properties: Map<string, string> };

export type AuthenticationResults = {
  /** Empty if the header opens with a check, as Microsoft 365's does. */
  authservId: string;
  checks: Check[];
  /** False if the sender's text may have broken out of a comment or a quoted string. */
  sound: boolean;
  /** The whole value in lower case, comments included. */
  text: string;
};

/** `bare` is the text outside quoted strings, which is the only place where `=` has a meaning. */
type Word = { text: string; bare: string };

export function parseAuthenticationResults(value: string): AuthenticationResults {
  const { clauses, sound } = tokenise(value.toLowerCase());
  const pairs = clauses.map(pairsOf);
  const named = pairs[0]?.length === 0;
  const checks = pairs.flatMap(([first, ...rest]): Check[] => {
    if (!first) return [];
    const properties = new Map<string, string>();
    // If a property is given twice, one copy is not the provider's. We cannot tell which, so neither counts.
    for (const [name, text] of rest) properties.set(name, properties.has(name) ? "" : text);
    return [{ method: first[0].split("/")[0] ?? "", result: first[1], properties }];
  });
  return { authservId: named ? (clauses[0]?.[0]?.text ?? "") : "", checks, sound, text: value.toLowerCase() };
}

/** Splits at `;` into clauses, and those into words at white space and comments. */
function tokenise(value: string): { clauses: Word[][]; sound: boolean } {
  let words: Word[] = [];
  const clauses = [words];
  let word: Word | null = null;
  let quoted = false;
  let depth = 0;
  let quoteInComment = false;
  let sound = true;

  for (let at = 0; at < value.length; at++) {
    const char = value.charAt(at);
    if (depth > 0) {
      if (char === "\\") at++;
      else if (char === '"') quoteInComment = !quoteInComment;
      else if (char === "(") depth++;
      else if (char === ")") depth--;
      // If a comment ends inside quotes, the provider has echoed a sender's quoted address without escaping its `)`.
      if (depth === 0 && quoteInComment) sound = false;
    } else if (!quoted && " \t\r\n();".includes(char)) {
      word = null;
      if (char === "(") depth = 1;
      if (char === ")") sound = false;
      if (char === ";") {
        words = [];
        clauses.push(words);
      }
    } else {
      if (!word) {
        word = { text: "", bare: "" };
        words.push(word);
      }
      if (char === '"') quoted = !quoted;
      else word.text += quoted && char === "\\" ? value.charAt(++at) : char;
      if (!quoted) word.bare += char;
    }
  }
  return { clauses, sound: sound && !quoted && depth === 0 };
}

/** The `name=value` pairs of a clause. White space may stand on either side of the `=`. */
function pairsOf(words: Word[]): [string, string][] {
  return words.flatMap(({ text, bare }, index): [string, string][] => {
    const equals = bare.indexOf("=");
    if (equals < 0 || bare.slice(0, equals).includes('"')) return [];
    const name = text.slice(0, equals) || loneText(words[index - 1]);
    return [[name, equals === bare.length - 1 ? loneText(words[index + 1]) : text.slice(equals + 1)]];
  });
}

function loneText(word: Word | undefined): string {
  return word && !word.bare.includes("=") ? word.text : "";
}
