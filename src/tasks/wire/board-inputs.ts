// What the board accepts and no other door does.

import { z } from "zod";
import { limits } from "../../limits.ts";
import { statuses } from "../status.ts";
import { longText, oneLine, textUpTo } from "../text.ts";

const line = textUpTo(limits.titleLength).overwrite(oneLine);

export const overviewInput = z.object({
  status: z.enum(statuses).optional(),
  holder: z.string().optional(),
  q: line.optional(),
  before: z.coerce.number().int().positive().optional(),
});

export const localMailInput = z.strictObject({
  answers: z.string(),
  subject: line,
  text: longText,
  forwarded: textUpTo(limits.sourceLength),
});

export type OverviewInput = z.output<typeof overviewInput>;
export type LocalMailInput = z.output<typeof localMailInput>;
