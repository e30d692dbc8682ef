// `intray mail`: the commands that list and show mail, and release, discard or retry it.

import type { Command } from "commander";
import { discardMail, recentMail, recentQueued, releaseMail, retryMail, showMail } from "../gateway/operate/mail.ts";
import { fates, sendStates } from "../tasks/mail-record.ts";
import { mailQueryInput, outboxQueryInput, validate } from "../tasks/wire/inputs.ts";
import type { QueuedView, ReceivedView } from "../tasks/wire/outputs.ts";
import { withGateway } from "./open.ts";
import { accepted, dataCommand, indented, operator, type Printing, print, table } from "./terminal.ts";

type View = ReceivedView | QueuedView;

export function mailCommands(mail: Command): void {
  dataCommand(mail, "list", "list the newest received and outgoing mail")
    .option("--fate <fate>", `only received mail that is ${fates.join(", ")}`)
    .option("--state <state>", `only outgoing mail that is ${sendStates.join(", ")}`)
    .option("--limit <count>", "at most this many of each (default: 50)")
    .action(async ({ fate, state, limit, json }: Printing & Record<"fate" | "state" | "limit", string | undefined>) => {
      const received = accepted(validate(mailQueryInput, { fate, limit }));
      const queued = accepted(validate(outboxQueryInput, { state, limit }));
      const lists = await withGateway(async (gateway) => ({
        mail: state && !fate ? [] : accepted(await recentMail(gateway, operator, received)).mail,
        outgoing: fate && !state ? [] : accepted(await recentQueued(gateway, operator, queued)).mail,
      }));
      const inOrder = [...lists.mail, ...lists.outgoing].sort((one, other) => one.at.localeCompare(other.at));
      print(lists, { json }, () => table(inOrder.map(row), "There is no such mail."));
    });

  dataCommand(mail, "show <id>", "show one mail: M-7 was received, Q-7 is outgoing").action(
    async (id: string, options: Printing) => {
      const shown = await withGateway((gateway) => showMail(gateway, operator, id));
      print(shown, options, (view) =>
        [line(view), view.subject, view.text && `\n${indented(view.text)}`].filter(Boolean).join("\n"),
      );
    },
  );

  dataCommand(mail, "release <id>", "vouch for a held mail, which the server then applies")
    .option("--member <name>", "add the sender's address to this member first")
    .action(async (id: string, options: Printing & { member?: string }) => {
      print(
        await withGateway((gateway) => releaseMail(gateway, operator, id, { member: options.member })),
        options,
        line,
      );
    });

  dataCommand(mail, "discard <id>", "drop a held, failed or unsent mail").action(
    async (id: string, options: Printing) => {
      print(await withGateway((gateway) => discardMail(gateway, operator, id)), options, line);
    },
  );

  dataCommand(mail, "retry <id>", "check a held or failed mail again, or send one again").action(
    async (id: string, options: Printing) => {
      print(await withGateway((gateway) => retryMail(gateway, operator, id)), options, line);
    },
  );
}

function row(view: View): (string | undefined)[] {
  const start = [view.id, `${view.at.slice(0, 19)}Z`];
  if ("state" in view)
    return [
      ...start,
      view.state,
      `to ${view.to}${view.webhook ? "'s webhook" : ""}`,
      view.task,
      [view.kind, view.reason].filter(Boolean).join(": "),
    ];
  const reason = view.reason ?? "The server has yet to apply it.";
  return [...start, view.fate ?? "pending", view.from && `from ${view.from}`, view.task, reason];
}

function line(view: View): string {
  return row(view).filter(Boolean).join("  ");
}
