import { expect, test } from "vitest";
import { readCommands } from "../../src/mail/read/commands/read-commands.ts";
import { goesOnToDoubt, readAgentGist } from "../../src/mail/read/gist/agent.ts";
import { goesOnToHedge, readPersonGist } from "../../src/mail/read/gist/person.ts";
import { languages } from "../../src/mail/read/languages/vocabulary.ts";

const ofPerson = (text, shown = "") =>
  readPersonGist({ text, forwarded: null }, false, {
    names: ["grok", "sam", "Dot"],
    others: ["muse"],
    title: "Plan the open day",
    shown,
  });

const cases = (byGist) => Object.entries(byGist).flatMap(([gist, texts]) => texts.map((text) => [text, gist]));

test.each(
  cases({
    yes: ["yes", "Yes, please!", "Dot,\nyes", "Yep. Thanks, Sam", "grok, yes", "SI", "Ja tak", "Yes\n\n-Roz", "はい。"],
    go_ahead: [
      "**Go ahead.** 👍🏽",
      "Hi Dot,\n\nYes, go ahead.\n\nThanks,\nSam",
      "Go for it",
      "Sounds good",
      "Vas-y, merci",
    ],
    praise: [
      "Looks good, thanks!",
      "Looks good to me 👍",
      "That's perfect, thanks for the quick work.",
      "No changes from me.",
    ],
    yes_and_praise: ["Yes, looks great"],
    okay: ["ok", "No problem", "Tak", "👍"],
    no: ["No.", "no thanks", "Please don't", "No, it costs too much.", "Nein, danke", "不行"],
    cancel_task: ["Cancel this, the open day is off", "We lost the job. Please cancel the task."],
    cancel_it: ["cancel it", "Cancel this", "Annule ça, la fête est reportée", "Cancel this. Saturday works."],
    cancel_perhaps: [
      "Cancel this if it rains",
      "Cancel the task?",
      "The intro is weak. Drop it.",
      "Cancel this, and book the other instead",
      "Never mind",
    ],
    later: ["let me ask Sam", "Looks fine at first glance, will read it tonight", "Ich melde mich morgen", "later"],
    fault: ["Add one by the sea", "Great, but the date is wrong", "Can you make it shorter?", "Il manque la page 3"],
    asks_back: ["Which version?", "??", "I don't understand."],
    question: ["Is it refundable?"],
    reassign: ["Please give this to muse", "ok ask muse then"],
    strike: ["Cancel the bit about parking"],
    thanks: ["Thanks!", "That has gone to the printer, thank you"],
  }),
)("from a person, %j is %s", (text, gist) => {
  expect(ofPerson(text)).toBe(gist);
});

const decisive = ["yes", "go_ahead", "praise", "yes_and_praise", "no", "cancel_task", "cancel_it"];

test.each([
  ...[
    "",
    "yes?",
    "yes...",
    "yes 🙄",
    "Yes, if it is refundable",
    "Yes.\nOnly the first one.",
    "No,\ngo ahead",
    "Wait,\nyes",
  ],
  ...[
    "> yes",
    "Yes\n\nTomorrow",
    "Not good",
    "Is it good",
    "Looks good?",
    "Looks good so far",
    "Yeah, no",
    "Great, thanks for nothing",
  ],
  ...[
    "No, that's fine",
    "No, not until Jo agrees",
    "Don't cancel it",
    "Do not cancel the task",
    "Ja, aber nur eins",
    "Oui, si Jo valide",
  ],
  ...[
    "Yes, 2 of them",
    "Go ahead and ask Jo",
    "Looks good\n\nWrong Date",
    'Jo said "yes"',
    "Good morning",
    "Good evening, grok",
  ],
  ...[
    "We agreed that we do not want to\ncancel the task.",
    "Please do not\ncancel the task.",
    "Do not, I repeat, do not, cancel the task.",
  ],
  ...[
    "Cancel the task, said Jo. I disagree.",
    "Scrap this, start over with cheaper ones.",
    "Cancel this, it is all wrong. Do it again.",
  ],
  ...[
    "Forget it, I found the link. Looks good.",
    "Cancel that, I misread.",
    "No, cancel this. Saturday works.",
    "Cancel this, find a cheaper flight",
  ],
  ...[
    "Yes\nAfter Payday",
    "I approve\n\nTentatively",
    "Hold,\nyes",
    "Muse, please approve",
    "Great.\nResend",
    "Almost,\nPerfect",
  ],
  ...[
    "Thanks, looks good.\nPending Legal",
    "Great, thanks for starting on this",
    "No\nproblem with that",
    "No, I have no concerns",
    "Do not\nhesitate",
  ],
  ...["Yes\n\nAfter Payday", "Yes\n\nSam\nMax 400 EUR", "Yes\n\nSam\nOnly the first one"],
])("from a person, %j decides nothing", (text) => {
  expect(decisive).not.toContain(ofPerson(text));
});

test.each([
  "Samantha Okafor",
  "Samantha Okafor\nHead of Operations",
  "Samantha Okafor | Head of Operations | Acme Ltd",
  "Sam Okafor\nOffice Manager\nAcme Ltd\n+44 20 7946 0000",
  "Cordialement,\nAnne Martin\nDirectrice des achats",
  "山田 太郎\n営業部",
])("a yes is clear above the signature %j", (signature) => {
  expect(ofPerson(`Yes\n\n${signature}`)).toBe("yes");
});

test("a verb from the request with its pronoun answers it, and no other does", () => {
  const asked = "Delete the old branches";
  expect(["Delete them", "Do not delete them.", "Publish it"].map((text) => ofPerson(text, asked))).toEqual([
    "go_ahead",
    "no",
    "other",
  ]);
  expect(ofPerson("Cancel it", "May I cancel the subscription?")).toBe("cancel_thing");
});

test("each language whose quotes are read has a yes, a no, praise and a cancel, which mean that and nothing else", () => {
  expect(languages.length).toBeGreaterThanOrEqual(38);
  const gists = { yes: "yes", goAhead: "go_ahead", praise: "praise", no: "no", cancelTask: "cancel_task" };
  for (const { replies: words } of languages) {
    for (const [field, gist] of Object.entries(gists)) {
      const phrases = words[field].split("|").map((phrase) => phrase.trim());
      const read = phrases.filter((phrase) => phrase !== "tak").map((phrase) => [phrase, ofPerson(phrase)]);
      expect(read).toEqual(read.map(([phrase]) => [phrase, gist]));
    }
  }
});

test.each(
  cases({
    delivers: [
      "The January rent has been paid. Confirmation 7781.",
      "I have booked the hall. I'll send the invoice when it comes.",
      'Here is the greeting:\n\n"How can we help you?"\n\nWould you like a shorter version?',
    ],
    answers: [
      "Rent paid, reference 7781.\n\nThis is an automated message.",
      "The rent went out today from the billing account.",
      "42",
      "Your subscription renews on 3 March at 49 euros.",
      "⚠️ The account is overdrawn.",
    ],
    asks: [
      "Which account?",
      "Shall I pay the 640?\n\nHollis",
      "I cannot log in to the bank.",
      "Welches Konto soll ich nehmen?",
      "Would you like me to pay it?",
    ],
    working: [
      "I'm on it.",
      "Understood, I'll add February too.",
      "Still reading",
      "Two are in. Working through the rest.",
      "Ya estoy en ello.",
    ],
    courtesy: ["Thanks!", "Got it, thank you.", "You're welcome! Let me know if you need anything else."],
    notice: [
      'Error: {"code": 529}',
      "⚠️ Gateway restarting",
      "💾 Memory updated",
      "Your trial ends on Friday. Upgrade now.",
    ],
  }),
)("from an agent, %j is %s", (text, gist) => {
  expect(readAgentGist(text, false, { about: "Pay the January rent" })).toBe(gist);
});

test("an everyday Done or Approved may go on to a doubt or a condition", () => {
  const done = ["Done! I could not test it.", "Finished. Shall I send it?", "Done. It is on the drive."];
  expect(done.map((text) => goesOnToDoubt(text, false))).toEqual([true, true, false]);
  const approved = [
    "Approved. But keep it under 400.",
    "Approved\nOnly if it is refundable",
    "Approved. If you need me, call.",
  ];
  expect(approved.map(goesOnToHedge)).toEqual([true, true, false]);
});

const LINE = "done T-4.k2abcdefghij234567abc: Paid";

test.each([
  `The rent is paid.\n\n${LINE}`,
  `The rent is paid. ${LINE}`,
  `The rent is paid, so **${LINE}**`,
  `Here is my reply: \`${LINE}\``,
  `The rent is paid.\n\n\`\`\`\n${LINE}\n\`\`\`\n\nAnything else?`,
  `\`\`\`text\n${LINE}\n\`\`\``,
  `\`\`\`${LINE}\`\`\``,
])("the card's own line is read in %j", (text) => {
  expect(readCommands(text)).toMatchObject([{ name: "done", task: "T-4", note: expect.stringContaining("Paid") }]);
});

test.each([
  `Once it is paid I will send: ${LINE}`,
  `When I have finished, I'll reply with:\n\n\`\`\`\n${LINE}\n\`\`\``,
  `I can't say **${LINE}** yet.`,
  `\`\`\`\n$ cat reply.txt\n${LINE}\n\`\`\``,
  `\`\`\`\n${LINE.replace(/\.k\w+/, "")}\n\`\`\``,
  `\`\`\`\n${LINE.replace("Paid", "<what you did>")}\n\`\`\``,
  `Once the bank confirms, I will send the line below.\n\n\`\`\`\n${LINE}\n\`\`\``,
  `Is this the right line?\n\`\`\`\n${LINE}\n\`\`\``,
  `\`\`\`\n${LINE}\n\`\`\`\n\nThat is what I will send once it clears.`,
  `Do you want me to answer with **${LINE}** now?`,
  `The bank is down. **${LINE.replace(": Paid", "")}** would be wrong, so I am not sending it.`,
  `> It is paid. ${LINE}`,
])("it is only shown in %j", (text) => {
  expect(readCommands(text)).toEqual([]);
});
