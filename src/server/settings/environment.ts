// Reads the environment variables, from the process and from `.env`.

import { existsSync, readFileSync } from "node:fs";
import { parse } from "dotenv";

export type Environment = Record<string, string>;

/** The settings in `.env`, under those of the process. An empty value is no value, and so hides none. */
export function readEnvironment(file = ".env", given: NodeJS.ProcessEnv = process.env): Environment {
  const inFile = existsSync(file) ? byName(settingsIn(file), file) : {};
  const inProcess = byName(given, "The environment");
  // A name in another letter case may be a leftover, and must not take the place of a setting that is spelt right.
  const rival = Object.keys(inFile).find(
    (name) => !given[name]?.trim() && (inProcess[name] ?? inFile[name]) !== inFile[name],
  );
  if (rival) throw new Error(`The environment has ${rival} in another letter case, and ${file} has it too. Keep one.`);
  return { ...inFile, ...inProcess };
}

/** Names that can only be ours, so their letter case is a slip. `port` or `host` may be meant for another program. */
const OURS = "INTRAY_\\w+|DATABASE_URL";
const isOurs = new RegExp(`^(?:${OURS})$`, "i");

function byName(values: NodeJS.ProcessEnv, source: string): Environment {
  const settings: Environment = {};
  for (const [given, value] of Object.entries(values)) {
    if (!value?.trim()) continue;
    const name = isOurs.test(given) ? given.toUpperCase() : given;
    if ((settings[name] ?? value) !== value) {
      throw new Error(`${source} has ${name} twice, in different letter case. Keep one of them.`);
    }
    settings[name] = value;
  }
  return settings;
}

/** What people paste from a Windows script: `set NAME=…`, `set "NAME=…"` and `$env:NAME = …`. */
const windowsLine = /^[ \t]*(?:@?set +"(\w+)=(.*)"[ \t]*$|(?:@?set +|\$env:)(?=\w+ *=))/gim;
/** dotenv takes a name's last line, so an empty one would erase the value above it. */
const emptyLine = /^[ \t]*(?:export +)?\w+[ \t]*=[ \t]*(?:""|'')?[ \t]*$/gm;
const settingLine = new RegExp(`^[ \\t]*(?:[@\\w-]+ +){0,2}["'$]?(${OURS})\\b.*`, "gim");
const plainLine = /^[ \t]*(?:(?:export|set|setx|setenv) +)?(PORT|HOST)\b.*/gm;

function settingsIn(file: string): Environment {
  const text = textOf(readFileSync(file))
    .replace(/\r\n?/g, "\n")
    .replace(windowsLine, (_, name?: string, value?: string) => (name ? `${name}='${value}'` : ""))
    .replace(emptyLine, "");
  // dotenv skips a line that it cannot read, and a setting would then be off with nobody told.
  const lines = [...text.matchAll(settingLine), ...text.matchAll(plainLine)];
  const lost = lines.find(([line, name = ""]) => !(name in parse(line)))?.[1]?.toUpperCase();
  if (lost) throw new Error(`${file} has a line for ${lost} that cannot be read. Write it as ${lost}=value.`);
  const settings = parse(text);
  // In double quotes dotenv makes a line break of the "\n" in a Windows path such as C:\new.
  const broken = Object.keys(settings).find((name) => isOurs.test(name) && /[\n\r]/.test(settings[name] ?? ""));
  if (broken) throw new Error(`${file} gives ${broken} a line break. Put single quotes around its value.`);
  return settings;
}

// Windows PowerShell writes UTF-16. The decoder drops the byte order mark of either encoding.
function textOf(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}
