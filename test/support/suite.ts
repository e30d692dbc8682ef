// The tests come in two suites that share no test. `npm test` runs the quick one, which needs only Node.
// `npm run test:full` runs what needs real mail servers, PostgreSQL or a browser.

import { describe, test } from "vitest";

/** vitest.config.ts sets it. A script, such as the benchmark, is in neither suite. */
const suite = process.env.INTRAY_TEST_SUITE;

export const inQuickSuite = suite === "quick";
export const inFullSuite = suite === "full";

/** For the tests that need only Node, in a file that both suites open. */
export const quick = { test: test.skipIf(inFullSuite), describe: describe.skipIf(inFullSuite) };
