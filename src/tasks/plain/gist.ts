// The gist of a reply with no command: what its words amount to, whatever the task. `mail/read/gist/` finds it.

export type AgentGist =
  /** Written by the agent's runtime, and about no task. */
  | "notice"
  /** Only thanks, "Understood" or the like. */
  | "courtesy"
  | "working"
  /** It asks something, or cannot go on. */
  | "asks"
  /** It sends a file and no words. */
  | "file"
  /** It hands something over, or says what it has done. */
  | "delivers"
  | "answers";

/** A person's reply that says only this, apart from a greeting, thanks and a signature. */
export type ClearGist =
  | "yes"
  /** "Go for it", "Yes, go ahead". */
  | "go_ahead"
  /** "Looks good". */
  | "praise"
  /** "Yes, looks good". */
  | "yes_and_praise"
  /** "OK", which may say no more than "I have read it". */
  | "okay"
  | "no"
  /** "Cancel the task", "Cancel this, the open day is off". */
  | "cancel_task"
  /** "Cancel it", where "it" may be a thing that the task is about. */
  | "cancel_it";

export type PersonGist =
  | ClearGist
  /** A cancel among other words, or with a condition. */
  | "cancel_perhaps"
  /** "Cancel it", where the task or the question is itself about cancelling something. */
  | "cancel_thing"
  | "later"
  | "fault"
  | "question"
  /** It asks what the question meant. */
  | "asks_back"
  /** It tells the list to give the task to another member. */
  | "reassign"
  /** It tells the list to stop, close or the like. */
  | "order"
  /** It calls off a part of the work, or a thing that the work is about. */
  | "strike"
  /** It thanks or praises, and asks for nothing. */
  | "thanks"
  /** Several sentences, with no thanks or praise among them. */
  | "remarks"
  | "other";

export type Gist = { agent: AgentGist } | { person: PersonGist };
