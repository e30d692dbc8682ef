import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import type { Gateway } from "../gateway/gateway.ts";
import { addFirstOwner } from "../gateway/members/manage.ts";
import { ownerSignInLink } from "../gateway/members/sign-in-links.ts";
import { units } from "../limits.ts";
import { createLog } from "../server/log.ts";
import { createReaderPool } from "../server/reader/pool.ts";
import { startServer } from "../server/server.ts";
import { readEnvironment } from "../server/settings/environment.ts";
import { readSettings } from "../server/settings/settings.ts";
import { clean } from "../tasks/text.ts";
import { greeting } from "./greeting.ts";
import { openStore } from "./open.ts";
import { startIfBackup } from "./restore-start.ts";
import { accepted } from "./terminal.ts";

/** Fly.io allows five seconds. Whatever is cut off is taken up again at the next start, as after a crash. */
const GRACE = 4 * units.SECOND;

export async function serve(): Promise<void> {
  // Left to itself on a large machine, V8 lets a heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=40");
  const settings = readSettings(readEnvironment());
  const log = createLog(settings.INTRAY_LOG_LEVEL);
  // The listeners stay, since npm passes on a signal that the terminal has already sent.
  const signalled = new Promise<string>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve(signal));
  });
  const store = await openStore(settings.DATABASE_URL);
  store.claim();
  const reader = createReaderPool(settings.INTRAY_DNS_SERVER);
  const gateway: Gateway = { store, reader, log, now: () => new Date() };

  await startIfBackup(gateway);
  let welcomeIsNext = false;
  const server = await startServer(gateway, settings, (mail) => {
    // The first owner's welcome would push the sign-in link off the screen.
    if (!welcomeIsNext) showKept(mail).catch((error) => log.warn({ err: error }, "Cannot show a mail"));
    welcomeIsNext = false;
  });
  // Only once the start cannot fail, or the token would be lost with it.
  const owner = accepted(await addFirstOwner(gateway, server.local ? ["owner@localhost"] : []));
  welcomeIsNext = owner !== null;
  // Whoever sees local mode start can already write as any member, and has no real mailbox to get a link in.
  const link = owner || server.local ? await ownerSignInLink(gateway, server.publicUrl) : undefined;
  console.log(greeting(server, owner?.token, link));
  if (settings.unknown.length > 0)
    log.warn({ names: settings.unknown }, "These settings are not known, and are ignored");
  log.info({ url: server.url, address: server.address, localSmtpPort: server.local?.port }, "Started");

  log.info({ signal: await signalled }, "Stopping");
  const stopped = server.stop().then(() => Promise.all([reader.close(), store.close()]));
  if (!(await Promise.race([stopped, setTimeout(GRACE, null)])))
    log.warn({}, "Some work did not end in time, and is left for the next start");
  process.exit(0);
}

/** Mail submitted in local mode needs no key, so the lines work as they are shown. The file has the key. */
async function showKept({ to, path }: { to: string; path: string }): Promise<void> {
  const { simpleParser } = await import("mailparser");
  const { subject = "", text = "" } = await simpleParser(await readFile(path));
  console.log(`\n${clean(`──── Mail for ${to}, kept as ${path}\nSubject: ${subject}\n\n${text}`)}\n`);
}
