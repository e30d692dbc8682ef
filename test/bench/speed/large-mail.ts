import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { probed, repeated, until } from "./measure.ts";
import { withProgram } from "./program.ts";
import { replyWithFile, withMailbox } from "./replies.ts";
import { everydayRequests, WARM_UP } from "./requests.ts";
import { httpRow } from "./rows.ts";

/** This is 30 MB once it is base64. */
const FILE = 22 * 1024 * 1024;

export function httpInLargeMail(stage) {
  return withProgram(stage, async (program) => {
    await program.handOverAll(stage.runs);
    await stage.sink.has(stage.runs);
    await program.restart({ name: "http-in-large-mail" });
    const request = await everydayRequests(program);
    await repeated(WARM_UP, request);
    const runs = await repeated(stage.runs, async (n) => {
      const card = stage.sink.mails[n];
      const raw = replyWithFile(card, program.address, randomBytes(FILE));
      program.child.kill("SIGSTOP");
      await withMailbox(stage, program.address, (append) => append(raw));
      // Dovecot tells of it after half a second, and requests in that time would say nothing.
      await setTimeout(1000);
      stage.settleDisk();
      program.child.kill("SIGCONT");
      const kept = async () => (await program.http("muse", "GET", `/v1/tasks/${card.task}`)).files?.[0]?.size === FILE;
      return probed(request, () => until("the large mail", kept));
    });
    return httpRow("HTTP while a 30 MB mail is read", runs.flat());
  });
}
