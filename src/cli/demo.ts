// Scripted agents play two handoffs through the real server, on a list that is thrown away afterwards.

import { EventEmitter, on } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type ParsedMail, simpleParser } from "mailparser";
import { createTransport } from "nodemailer";
import { Intray } from "../client/index.ts";
import type { Gateway } from "../gateway/gateway.ts";
import { addMember } from "../gateway/members/manage.ts";
import { units } from "../limits.ts";
import { type Server, startServer } from "../server/server.ts";
import { readSettings } from "../server/settings/settings.ts";
import { clean } from "../tasks/text.ts";
import { type Cast, forwardScene, reviewScene } from "./demo-script.ts";
import { gatewayOn, openStore } from "./open.ts";
import { operator } from "./options.ts";
import { accepted, indented } from "./terminal.ts";

/** It takes seconds, so one that has not ended by now is stuck. */
const PATIENCE = units.MINUTE;

export async function demo(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "intray-demo-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
  // Nothing of the user's settings is read, so no real list or mailbox can be touched.
  const settings = readSettings({ DATABASE_URL: join(folder, "intray.db"), PORT: "0", INTRAY_LOCAL_SMTP_PORT: "0" });
  const store = await openStore(settings.DATABASE_URL);
  const gateway = gatewayOn(store);
  const mailboxes = new EventEmitter();
  const server = await startServer(gateway, settings, ({ to, path }) => mailboxes.emit(to, path));
  try {
    console.log(
      "A demo on a throwaway list. Its members are scripted: no model runs. The mail and the gateway are real.",
    );
    const cast = await castOf(gateway, server, mailboxes, AbortSignal.timeout(PATIENCE));
    await forwardScene(cast);
    await reviewScene(cast);
    console.log('\nThat list is gone now. To start your own, run "intray serve".');
  } finally {
    await server.stop();
    await store.close();
  }
}

async function castOf(gateway: Gateway, server: Server, mailboxes: EventEmitter, signal: AbortSignal): Promise<Cast> {
  const smtp = createTransport({ host: "127.0.0.1", port: server.local?.port });

  async function byMail(name: string, role: "agent" | "owner"): Promise<Cast["grok"]> {
    const from = `${name}@localhost`;
    const paths = on(mailboxes, from, { signal });
    accepted(await addMember(gateway, operator, { name, role, emails: [from] }));
    const next = async (): Promise<ParsedMail> => simpleParser(await readFile((await paths.next()).value[0]));
    // The welcome.
    await next();
    return {
      async read() {
        const mail = await next();
        console.log(`\n${name} gets a mail:\n\n${indented(clean(`Subject: ${mail.subject}\n\n${mail.text}`))}`);
        return mail;
      },
      async write(subject, text, answered) {
        console.log(
          `\n${name} (scripted) ${answered ? "replies" : "writes"}:\n\n${indented(answered ? text : `Subject: ${subject}\n\n${text}`)}`,
        );
        const quote = answered?.text?.replace(/^/gm, "> ") ?? "";
        await smtp.sendMail({
          from,
          to: server.address,
          subject,
          text: `${text}\n\n${quote}`,
          inReplyTo: answered?.messageId,
        });
      },
    };
  }

  const { token = "" } = accepted(await addMember(gateway, operator, { name: "muse" }));
  const muse = new Intray({ url: server.url, token });
  return { sam: await byMail("sam", "owner"), grok: await byMail("grok", "agent"), muse, signal };
}
