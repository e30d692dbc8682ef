import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { inQuickSuite } from "./suite.ts";

const setting = process.env.INTRAY_TEST_REAL_SERVERS;

export const serverEnv = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

function findObstacle() {
  const version = spawnSync("dovecot", ["--version"], { env: serverEnv, encoding: "utf8" }).stdout ?? "";
  // Dovecot 2.4 changed the syntax of its configuration.
  if (!version.startsWith("2.3.")) return "Dovecot 2.3 is not installed";
  if (!existsSync("/usr/lib/postfix/sbin/master")) return "Postfix is not installed";
  if (spawnSync("openssl", ["version"]).status !== 0) return "openssl is not installed";
  return process.getuid?.() === 0 ? null : "Postfix needs root";
}

const obstacle = inQuickSuite
  ? "this is the quick suite"
  : setting === "off"
    ? "INTRAY_TEST_REAL_SERVERS is off"
    : findObstacle();

/** Whether tests run on Dovecot and Postfix here. */
export const realServers = obstacle === null;

/** Vitest's global set-up, so this is said once in a run. */
export function setup() {
  if (setting && setting !== "off" && setting !== "required") {
    throw new Error("INTRAY_TEST_REAL_SERVERS must be required, off or unset.");
  }
  if (realServers) return;
  const fix =
    setting === "off"
      ? "Unset it to run them."
      : "To run them, `apt-get install dovecot-imapd dovecot-lmtpd postfix openssl` on Debian 12 and test as root.";
  if (setting === "required") throw new Error(`The tests on Dovecot and Postfix are required, but ${obstacle}. ${fix}`);
  console.log(`Skipping the tests on Dovecot and Postfix: ${obstacle}. ${fix}`);
}
