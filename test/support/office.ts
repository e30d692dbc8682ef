// `test` with an office of its own. Scripts use open-office.ts, since this file loads only under Vitest.

import { test as base } from "vitest";
import { openOffice } from "./open-office.ts";

export * from "./open-office.ts";

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern.
  office: async ({}, use) => {
    const office = await openOffice();
    await use(office);
    await office.close();
  },
});
