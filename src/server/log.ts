// The server's log.

import { type DestinationStream, destination, pino, stdTimeFunctions } from "pino";
import type { Log } from "../gateway/ports.ts";
import { withoutTokens } from "../gateway/secrets.ts";
import { withoutKeys } from "../tasks/keys.ts";
import { printableJson } from "../tasks/text.ts";

/** One JSON object a line, on standard error. Keys and tokens are taken out of every line, whoever wrote it. */
export function createLog(level: string, to: DestinationStream = destination({ fd: 2, sync: true })): Log {
  const options = {
    level,
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
    hooks: { streamWrite: (line: string) => printableJson(withoutTokens(withoutKeys(line))) },
  };
  return pino(options, to);
}
