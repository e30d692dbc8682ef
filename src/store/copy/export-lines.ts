// The lines of an export: JSON, one value a line, sealed by a last line with their checksum.

import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { units } from "../../limits.ts";

/** Far longer than any row. It bounds the memory that a file with no line ends can take. */
const LONGEST_LINE = 64 * units.MB;
const NEWLINE = 0x0a;
const SEAL = '{"sha256":';

export async function* sealed(values: AsyncIterable<unknown>): AsyncGenerator<string> {
  const hash = createHash("sha256");
  for await (const value of values) {
    const line = `${JSON.stringify(value)}\n`;
    hash.update(line);
    yield line;
  }
  yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
}

/** Gives each line before the seal. It ends without an error only if the file is whole. */
export async function* unsealed(path: string): AsyncGenerator<string> {
  const hash = createHash("sha256");
  let seal: string | undefined;
  for await (const line of linesOf(path)) {
    if (seal !== undefined) {
      if (line !== "") throw damaged("there is more after its last line");
    } else if (line.startsWith(SEAL)) {
      seal = line;
    } else {
      hash.update(`${line}\n`);
      yield line;
    }
  }
  if (!seal?.endsWith("}")) throw new Error("it is cut short, before its checksum. Copy or export it again");
  if (seal !== JSON.stringify({ sha256: hash.digest("hex") })) throw damaged("its checksum does not match");
}

export function damaged(how: string): Error {
  return new Error(`it is damaged: ${how}. Copy or export it again`);
}

async function* linesOf(path: string): AsyncGenerator<string> {
  let pieces: Buffer[] = [];
  let length = 0;
  const take = (): string => {
    // Windows tools add a BOM and CRs, which `trim` removes and which JSON has nowhere else.
    const line = Buffer.concat(pieces).toString().trim();
    pieces = [];
    length = 0;
    return line;
  };
  for await (let chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      pieces.push(chunk.subarray(0, end));
      chunk = chunk.subarray(end + 1);
      yield take();
    }
    pieces.push(chunk);
    length += chunk.length;
    if (length > LONGEST_LINE) throw damaged("a line is longer than any row");
  }
  if (length > 0) yield take();
}
