// The words that give each command. To add a word, add it to its command's row.

type Row<Name> = {
  name: Name;
  /** In lower case. A space also matches `_` and `-`, and an apostrophe may be curly or left out. */
  words: readonly string[];
  /** More words, which may also follow a subject: "T-42 is done", "this is done", "I'm blocked". */
  states?: readonly string[];
  /** A status emoji that is the command when it stands alone. */
  emoji?: readonly string[];
  /** The word that brings in a member's name. */
  member?: "to" | "by" | "for";
  /**
   * What must follow: a `member`, a `topic`, the rest of a `sentence` that the word begins, or `nothing` more on the
   * line. Otherwise the word must end at punctuation, a task id or the end of the line.
   */
  needs?: "member" | "topic" | "sentence" | "nothing";
};

/** The longest match wins, so the order of rows does not matter. */
const table = [
  {
    name: "take",
    words: ["take", "starting", "starting now", "will do", "i'll take this", "i'll take it", "i will take this"],
    states: ["in progress", "on it", "accepted", "working on it", "taking this"],
  },
  {
    name: "done",
    words: ["task completed", "task complete", "task done"],
    states: ["done", "all done", "finished", "complete", "completed"],
    emoji: ["✅"],
  },
  {
    name: "review",
    words: ["review", "need review", "needs review"],
    states: ["ready for review", "ready for your review", "done and ready for review", "done with concerns"],
    member: "by",
  },
  { name: "blocked", words: [], states: ["blocked", "stuck"], emoji: ["❌"] },
  { name: "blocked", words: [], states: ["blocked on"], needs: "sentence" },
  {
    name: "decline",
    words: ["decline", "i decline", "can't take this", "cannot take this", "i can't take this", "i cannot take this"],
    states: ["declined"],
  },
  { name: "changes", words: ["changes", "changes requested", "hand back"], states: ["unblocked"], member: "to" },
  { name: "pass", words: ["pass", "assign", "reassign", "hand"], member: "to", needs: "member" },
  { name: "close", words: ["close"] },
  { name: "cancel", words: ["cancel"] },
  { name: "reopen", words: ["reopen", "re open"], member: "to" },
  { name: "ask", words: ["ask approval", "ask for approval", "need approval", "needs approval", "i need approval"] },
  { name: "approve", words: ["approve", "i approve", "lgtm"], states: ["approved"] },
  { name: "deny", words: ["deny"], states: ["denied"] },
  { name: "subtask", words: ["subtask", "sub task"], member: "for", needs: "member" },
  { name: "remember", words: ["remember"], needs: "topic" },
  { name: "recall", words: ["recall"], needs: "topic" },
  { name: "list", words: ["list"], needs: "nothing" },
  { name: "who", words: ["who"], needs: "nothing" },
  { name: "history", words: ["history"], needs: "nothing" },
  { name: "help", words: ["help"], needs: "nothing" },
  {
    name: "unfollow",
    words: ["unfollow", "stop following", "please unfollow", "please stop following"].flatMap((verb) => [
      verb,
      `${verb} this thread`,
      `${verb} the thread`,
    ]),
    needs: "nothing",
  },
  { name: "confirm", words: ["confirm"], needs: "nothing" },
] as const satisfies Row<string>[];

export type CommandName = (typeof table)[number]["name"];
export type CommandWords = Row<CommandName>;
export const commandWords: readonly CommandWords[] = table;

/** Whether the command must have its line to itself, as a query must. */
export function standsAlone(name: CommandName): boolean {
  return name === "recall" || commandWords.some((row) => row.name === name && row.needs === "nothing");
}
