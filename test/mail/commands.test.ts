import { describe, expect, test } from "vitest";
import { readCommands } from "../../src/mail/read/commands/read-commands.ts";
import type { Command } from "../../src/mail/read/reading.ts";

const key = "kabcdefghij234567abcd";

/** `done T-1, pass T-2 muse`: each command's name, task and member or topic. */
function summary(text: string): string {
  return readCommands(text)
    .map(({ name, task, member, topic }) => [name, task, member, topic].filter(Boolean).join(" "))
    .join(", ");
}

describe("commands", () => {
  test.each([
    ["Starting now.", "take"],
    ["ok will do", "take"],
    ["Got it, I'm on it!", "take"],
    ["Ill take this", "take"],
    ["Thanks for the detailed brief! On it.", "take"],
    ["On it, I'll tell you if the price changes", "take"],
    ["Hello Mary Ann,\n\nSure thing! Will do.", "take"],
    ["Status: in_progress", "take"],
    ["🔄 **Status:** In-progress", "take"],
    ["done 👍", "done"],
    ["Dear Sam,\n\nI hope this email finds you well.\n\n---\n**Task completed.**", "done"],
    ["done thanks", "done"],
    ["\ufeff\u200bDone.", "done"],
    ["Sam,\n\nThis is done.", "done"],
    ["Thanks, Sam! Done.", "done"],
    ["Hi Sam, thanks. Done.", "done"],
    ["Hi Sam - done", "done"],
    ["Hi Dr. Lee,\n\nDone.", "done"],
    ["Hola Ana,\n\nDone.", "done"],
    ["Subject: Re: [T-9] Flights\n\nHi Sam,\n\nDone.", "done"],
    ["The task is now complete.", "done"],
    ["Done, let me know if you need more.", "done"],
    ["Done — want it as a PDF too?", "done"],
    ["Done, see https://example.com/a?b=1", "done"],
    ["Done. But do read page two.", "done"],
    ["Done: all but the cover", "done"],
    ["Done (see attached)", "done"],
    ["Hi Sam, status: done", "done"],
    ["Here it is.\n\n## Status\n\n✅ Complete", "done"],
    ["Here it is.\n- **Status**: ✅", "done"],
    ["✅ T-9", "done T-9"],
    ["✅ T-9: sent", "done T-9"],
    ["T-9 ✅", "done T-9"],
    ["[T-9] Done", "done T-9"],
    ["Done (T-9)", "done T-9"],
    ["Done: T-9", "done T-9"],
    ["Done with T-9.", "done T-9"],
    ["Task T-9 has been completed.", "done T-9"],
    ["done t‑9: sent", "done T-9"],
    ["`done T-9: sent`", "done T-9"],
    ["done T-9 sent it this morning", "done T-9"],
    ["done T-9.kabcdefg: the key was cut", "done T-9"],
    ["done T-9: <https://example.com/film>", "done T-9"],
    ["done T-9: <jo@example.com> has it", "done T-9"],
    ["done T-9: <b>sent</b>", "done T-9"],
    ["done T-9: wrapped it in a <div>", "done T-9"],
    ["Status of T-9: done", "done T-9"],
    ["T-9 status: done", "done T-9"],
    ["Task: T-9\nStatus: done", "done T-9"],
    ["Done but the cover is missing", "review"],
    ["Done, but the cover is missing", "review"],
    ["Done... but the cover is missing", "review"],
    ["Done (except the cover)", "review"],
    ["Done,\nexcept the cover", "review"],
    ["Done, sent to Jo but she has not paid", "review"],
    ["done T-9 if you count the draft", "review T-9"],
    ["Done, with concerns: no cap", "review"],
    ["Done, ready for review.", "review"],
    ["review by cipher T-9", "review T-9 cipher"],
    ["review T-9 by @Cipher: clause 4", "review T-9 cipher"],
    ["❌", "blocked"],
    ["I'm stuck: no login", "blocked"],
    ["Blocked on T-8", "blocked"],
    ["T-9 is blocked on the login", "blocked T-9"],
    ["Blocked - which account?", "blocked"],
    ["Blocked: T-8 is not finished", "blocked"],
    ["Sorry, I can't take this.", "decline"],
    ["❌ Declined.", "decline"],
    ["changes T-9 to cipher: shorter", "changes T-9 cipher"],
    ["reopen T-9 to cipher", "reopen T-9 cipher"],
    ["pass T-9 to muse", "pass T-9 muse"],
    ["Hand to night_owl-2.", "pass night_owl-2"],
    ["_pass to muse_", "pass muse"],
    ["Yes, approved.", "approve"],
    ["✅ Approved", "approve"],
    ["subtask for muse T-9: a thumbnail", "subtask T-9 muse"],
    ["remember travel policy: trains first", "remember travel policy"],
    ["recall suppliers", "recall suppliers"],
    ["who", "who"],
    ["list\nwho", "list, who"],
    ["history T-9", "history T-9"],
    ["1. done T-1: a\n2. T-2: blocked - b\n* take T-3", "done T-1, blocked T-2, take T-3"],
    ["done T-1, T-2 and T-3: all sent", "done T-1, done T-2, done T-3"],
    ["done T-1, T-2 is still open", "done T-1"],
    ["done T-1\nblocked T-2: which one?", "done T-1, blocked T-2"],
    ["Done\nwhich one comes next?", "done"],
    ["### T-1: Flights\nStatus: done\n\n### T-2: Hotel\nStatus: blocked", "done T-1, blocked T-2"],
    ["On it.\n\nStatus: done", "take, done"],
    ["done T-9: a\nblocked T-9: b", "done T-9, blocked T-9"],
    ["~~~\ndone T-1\n~~~\ndone T-2", "done T-2"],
  ])("%j is %j", (text, expected) => {
    expect(summary(text)).toBe(expected);
  });

  test.each([
    "",
    "yes",
    "go ahead",
    "no",
    "Done!?",
    "Done...?",
    "Finished, Grok?",
    "T-9 done?",
    "done.txt is attached",
    "Done, once Jo signs.",
    "Done, I think.",
    "❌ Done",
    "~~done T-9~~",
    "- [ ] done T-9",
    "✅ Venue booked",
    "✅ T-9 will ship tomorrow",
    "Completed:\n- intro\n\nPending:\n- appendix",
    "Hi, almost done.",
    "Thanks for getting this done.",
    "Will do, but not before Friday.",
    "Blocked on the login but trying a mirror",
    "Approved, go ahead if it is refundable.",
    "Approved, unless it is over $50.",
    "cancel T-9 if it has not shipped",
    "Approved\nif it is refundable",
    `done T-1${", T-2".repeat(10)}`,
    "Close T-9 when Jo confirms",
    "Review by Friday.",
    "Next:\n- Review T-9 with Jo",
    "Take, for example, the second row.",
    "Pass to the left",
    "Pass.",
    "Remember to call Jo: she leaves at five",
    "Recall that we tried this",
    "Who?",
    "The options:\nlist\nhelp",
    "Status: done | blocked | paused",
    "Status: done/blocked",
    "Status: help",
    "Status: paused",
    "Order status: completed",
    "I asked the venue twice this morning and they told me that we should not\ncancel T-9, as the deposit is paid.",
    "````\n```\ndone T-9\n```\n````",
    "```done T-9```",
    "```\nDone.",
    "» done T-9: sent",
    "| done T-9: sent",
    "  > Status: done",
    `done T-9.${key}: <what you did>`,
    `done T-9.${key}: <what you\ndid>`,
    `done T-9.${key}:\n<what you did>`,
    `done T-9.${key}: &lt;what you did&gt;`,
    `done T-9.${key}: <what you did> I cut it`,
    `pass to <name> T-9.${key}: needs a designer`,
    `pass to muse T-9.${key}: <why>`,
    "done T-9.<key>: sent",
  ])("%j is only a note", (text) => {
    expect(readCommands(text)).toEqual([]);
  });
});

describe("notes and keys", () => {
  test.each<[string, Command[]]>([
    ["Done.", [{ name: "done" }]],
    ["Done :)", [{ name: "done" }]],
    ["Done, thanks!", [{ name: "done" }]],
    ["done — thanks", [{ name: "done", note: "thanks" }]],
    ["Done: thanks", [{ name: "done", note: "thanks" }]],
    ["Hi Sam,\r\n\r\nDone.\r\n\r\nBest,\r\nGrok", [{ name: "done" }]],
    ["Hi Sam,\n\nStatus: done\n\nThanks!\nGrok", [{ name: "done" }]],
    ["Done.\n\nLisbon", [{ name: "done", note: "Lisbon" }]],
    ["Done: Best Western", [{ name: "done", note: "Best Western" }]],
    ["Done.\nBest Western", [{ name: "done", note: "Best Western" }]],
    ["Done: -5 °C", [{ name: "done", note: "-5 °C" }]],
    ["Done: .env is fixed", [{ name: "done", note: ".env is fixed" }]],
    ["Done: ❌ two tests fail", [{ name: "done", note: "❌ two tests fail" }]],
    ["**Done: sent it**", [{ name: "done", note: "sent it" }]],
    ["Done: **all** sent", [{ name: "done", note: "**all** sent" }]],
    ["Done.\n\n| a | b |", [{ name: "done", note: "| a | b |" }]],
    ["Blocked on the API key", [{ name: "blocked", note: "Blocked on the API key" }]],
    ["Done, except for the index", [{ name: "review", note: "Done, except for the index" }]],
    ["Thanks for the map. Done.", [{ name: "done", note: "Thanks for the map." }]],
    ["Hi Sam,\nSorry for the wait.\n\nStatus: done", [{ name: "done", note: "Sorry for the wait." }]],
    ["Hi Sam, it went out at noon.\nStatus: done", [{ name: "done", note: "Hi Sam, it went out at noon." }]],
    ["Yes.\n\nStatus: done", [{ name: "done", note: "Yes." }]],
    [`DONE T-9.${key.toUpperCase()}: sent`, [{ name: "done", task: "T-9", key, note: "sent" }]],
    [`pass to Muse T-9.${key}: art`, [{ name: "pass", task: "T-9", key, member: "muse", note: "art" }]],
    [`history T-9.${key}`, [{ name: "history", task: "T-9", key }]],
    [
      `done T-9.${key}: sent\nblocked T-9.${key}: <what is missing>`,
      [{ name: "done", task: "T-9", key, note: "sent" }],
    ],
    [
      "Both below.\n\ndone T-1: sent\nby post\n\nblocked T-2\nno login\n\nCheers\nGrok",
      [
        { name: "done", task: "T-1", note: "Both below.\n\nsent\nby post" },
        { name: "blocked", task: "T-2", note: "no login" },
      ],
    ],
  ])("%j", (text, expected) => {
    expect(readCommands(text)).toEqual(expected);
  });

  test("a long note is kept whole", () => {
    const note = "word ".repeat(5000).trim();
    expect(readCommands(`done T-9: ${note}`)).toEqual([{ name: "done", task: "T-9", note }]);
  });
});

describe("run reports", () => {
  const report = (status: string, to: string): string =>
    `# Handoff: tidy the wiki\n\nwhen: 2026-03-02\nfrom: scout\nto: ${to}\nstatus: ${status}\n\n## Done\n- done T-3: links\n\n## Next\nreview T-4`;

  test.each<[string, string, Command | null]>([
    ["done", "muse", { name: "done" }],
    ["**Blocked**", "muse", { name: "blocked" }],
    ["abandoned", "muse", { name: "decline" }],
    ["paused", "Muse", { name: "take", member: "muse" }],
    ["paused", "the next run", { name: "take" }],
    ["paused", "me", { name: "take" }],
    ["need review", "muse", { name: "review" }],
    ["done | blocked | paused", "muse", null],
    ["unclear", "muse", null],
  ])("status %j, to %j", (status, to, expected) => {
    const note = report(status, to);
    expect(readCommands(`Hi Sam,\n\n${note}`)).toEqual(expected ? [{ ...expected, note }] : []);
  });
});

describe("words that only look like a status", () => {
  test.each([
    ["Completed:\n- Rough cut\n\nStill working on:\n- Sound", ""],
    ["## Done\n- Rough cut\n\n## To do\n- Sound", ""],
    ["Done: 3 of 10 clips\nRemaining: 7 clips", ""],
    ["Done:\n- Rough cut\n\nRemaining: none", "done"],
    ["Done: 3 of 10 clips were corrupt, so I replaced them", "done"],
    ["Order #4411\nStatus: Completed\n\nThe refund has not come.", ""],
    ["Booked.\n\nOrder #12\nStatus: Pending\n\nStatus: Done", "done"],
    ["1. Rough cut\n   Status: Done\n2. Sound\n   Status: Not started", ""],
    ["Complete: 40%", ""],
    ["Done: no", ""],
    ["done: no problems found", "done"],
    ["take: in progress", "take"],
    ["Blocked: none\nProgress: 60%", ""],
    ["Changes: none. Looks good.", ""],
    ["Changes:\n- Trimmed the intro\n\nStatus: ready for review", "review"],
    ["Status: Done (partial)", ""],
    ["Finished, so far, only the first half.", ""],
    ["Done, minus the subtitles.", "review"],
    ["Approved, pending legal sign-off.", ""],
    ["LGTM, after you fix the title.", ""],
    ["Blocked, pending legal.", "blocked"],
    ["Done, after three tries.", "done"],
    ["Cancel, no wait, keep it going.", ""],
    ["Done.\n\nActually, scratch that. The export failed.", ""],
    ["When I finish I will reply with:\n\ndone T-9: film cut", ""],
    ["Options:\n- cancel T-9\n- pass to muse T-9", ""],
    ["Options:\n- Hotel A\n- Hotel B\nStatus: done", "done"],
    ["Here is a draft:\n\n---\nStatus: approved\n---\n\nreview T-9: see the draft", "review T-9"],
    ["<think>\nblocked T-9: maybe\n</think>\n\nDone: film cut.", "done"],
    ["done T-9: <I cut the film>", "done T-9"],
    ["blocked T-9: <Need the password>", ""],
  ])("%j gives %j", (text, expected) => {
    expect(summary(text)).toBe(expected);
  });
});
