// Reads the environment variables, from the process and from `.env`.

import { existsSync, readFileSync } from "node:fs";
import { parse } from "dotenv";

export type Environment = Record<string, string>;

/** The process's own variables override those in `.env`. An empty value counts as not set. */
export function readEnvironment(file = ".env", given: NodeJS.ProcessEnv = process.env): Environment {
  const all = { ...(existsSync(file) ? settingsIn(file) : {}), ...given };
  return Object.fromEntries(Object.entries(all).flatMap(([name, value]) => (value?.trim() ? [[name, value]] : [])));
}

function settingsIn(file: string): Environment {
  const text = textOf(readFileSync(file));
  const settings = parse(text);
  // dotenv silently skips a line that it cannot read, which would leave a setting off unnoticed. So look for such
  // lines.
  const lost = Array.from(text.matchAll(/^[ \t]*(?:(?:export|set) +)?(INTRAY_\w+)/gm)).find(
    ([, name = ""]) => !(name in settings),
  );
  if (lost) throw new Error(`${file} has a line for ${lost[1]} that cannot be read. Write it as ${lost[1]}=value.`);
  return settings;
}

// Windows PowerShell writes UTF-16. The decoder drops the byte order mark of either encoding.
function textOf(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}
