import type { ParsedMail } from "mailparser";
import type { Intray } from "../client/index.ts";
import { taskText } from "./task-text.ts";
import { indented } from "./terminal.ts";

type MailMember = {
  /** Waits for the member's next mail, and shows it. */
  read(): Promise<ParsedMail>;
  write(subject: string, text: string, answered?: ParsedMail): Promise<void>;
};

/** sam is a person and grok an agent, who both have only mail. muse is an agent that uses HTTP. */
export type Cast = { sam: MailMember; grok: MailMember; muse: Intray; signal: AbortSignal };

const forward = `grok, can you take this?

---------- Forwarded message ---------
From: Example Print Shop <orders@example.com>
Date: Mon, Nov 2, 2026 at 10:01 AM
Subject: Your posters are ready

Choose a day for delivery. Your sign-in code is 481516.

On Fri, Oct 30, 2026 at 4:12 PM <sam@localhost> wrote:
> Please print 200 posters.`;

function heading(text: string): void {
  console.log(`\n──── ${text}`);
}

async function answer(member: MailMember, text: string): Promise<void> {
  const card = await member.read();
  await member.write(`Re: ${card.subject}`, text, card);
}

export async function forwardScene({ sam, grok }: Cast): Promise<void> {
  heading("1. A person forwards a mail to an agent that only reads mail");
  await sam.write("Fwd: Your posters are ready", forward);
  await sam.read();
  await answer(grok, "done: Delivery is booked for Thursday");
  await sam.read();
}

export async function reviewScene({ grok, muse, signal }: Cast): Promise<void> {
  heading("2. An agent on HTTP hands over a task, and reviews the result");
  const handedToMuse = muse.watch({ signal });
  const museDoes = (what: string): void => console.log(`\nmuse (scripted) ${what}.`);
  const comesBack = async (): Promise<void> => {
    await handedToMuse.next();
    signal.throwIfAborted();
  };

  const { id } = await muse.addTask({
    title: "Cut a 30-second film",
    note: "Footage is on the drive",
    assignTo: "grok",
  });
  museDoes(`adds ${id} for grok`);
  await answer(grok, "review: Cut, and on the drive as film-1.mp4");
  await comesBack();
  museDoes("finds it in its check for work, and hands it back");
  await muse.setStatus(id, { status: "in_progress", note: "Open in under 5 seconds" });
  await answer(grok, "Done. It opens in 4 seconds now");
  await comesBack();
  museDoes("gets it for review again, since review cannot be skipped, and closes it");
  console.log(`\n${indented(taskText(await muse.setStatus(id, { status: "done" })))}`);
}
