// Loads the mail templates from disk: the built-in ones, and any in INTRAY_TEMPLATES.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Templates } from "../mail/write/templates.ts";

const BUILT_IN = fileURLToPath(new URL("../../templates", import.meta.url));
const ENDING = ".liquid";

/** A file in `overrides` takes the place of the built-in one with the same path. */
export function loadTemplates(overrides?: string): Templates {
  const builtIn = sourcesIn(BUILT_IN);
  if (!overrides) return new Templates(builtIn);
  try {
    const own = sourcesIn(overrides);
    const stray = Object.keys(own).find((name) => !(name in builtIn) && !name.startsWith("parts/"));
    if (stray) throw new Error(`${stray}${ENDING} is not the name of a template in ${BUILT_IN}`);
    return new Templates({ ...builtIn, ...own });
  } catch (error) {
    throw new Error(`INTRAY_TEMPLATES cannot be used: ${(error as Error).message}`);
  }
}

function sourcesIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(ENDING));
  return Object.fromEntries(
    paths.map((path) => [
      path.slice(0, -ENDING.length).replaceAll("\\", "/"),
      readFileSync(join(folder, path), "utf8"),
    ]),
  );
}
