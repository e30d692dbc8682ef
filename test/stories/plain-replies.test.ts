import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { forwarded } from "../support/mail.ts";
import { openLiveOffice, storyKinds } from "../support/program.ts";
import { steps } from "../support/staff.ts";

describe.each(storyKinds)("the built program on $name", (kind) => {
  let office = null;
  beforeAll(async () => {
    office = await openLiveOffice(kind, { INTRAY_PASS_TURN_AFTER: "1s" });
  });
  afterAll(() => office?.close());

  test("nobody types a command, and a restart in the quiet time changes nothing", async () => {
    const { sam, grok } = office;
    const restart = async (signal, settings) => {
      await office.server.stop(signal);
      await office.start(settings);
    };
    const enquiry = { from: "Jo <jo@shop.test>", subject: "Rooms for the offsite", text: "We need twelve rooms." };
    const task = { id: (await sam.write(forwarded("grok, can you find a hotel?", enquiry))).task };

    await grok.reply(await grok.nextCard(task), "Happy to. Which dates in March?", { client: "bare" });
    const question = await sam.nextCard(task);
    expect(question.text).toContain("» Happy to. Which dates in March?");
    await sam.reply(question, "The twelfth", { client: "apple" });
    const card = await grok.nextCard(task);
    expect(card.text).toMatch(/We need twelve rooms.*Which dates in March\?.*The twelfth/s);

    // A longer quiet time, so that both mails and the kill fall inside it on a slow machine too.
    await restart("SIGTERM", { INTRAY_PASS_TURN_AFTER: "15s" });
    await grok.reply(card, "The Avenida has twelve rooms on the 12th, at 140 each.", { client: "bare" });
    await grok.reply(card, "", { client: "bare", attachments: [{ filename: "quote.pdf", content: "%PDF-1.7" }] });
    expect((await office.task(task)).status).toBe("in_progress");
    await restart("SIGKILL");

    const review = await sam.nextCard(task);
    expect(review.text).toContain("» The Avenida has twelve rooms");
    expect(review.files).toMatchObject([{ filename: "quote.pdf" }]);
    await sam.reply(review, "Looks good, thanks!", { client: "apple" });
    expect(steps(await office.task(task))).toEqual([
      ...["sam open", "grok note", "intray blocked", "sam note", "intray in_progress"],
      ...["grok note", "grok note", "intray need_review", "sam done"],
    ]);
    expect(await office.queued(sam, task)).toEqual(["receipt", "card", "card"]);
    expect(await office.queued(grok, task)).toEqual(["card", "card", "done"]);
  }, 120_000);
});
