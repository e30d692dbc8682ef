// The words by which a reply with no command is understood in one language.

/**
 * What people and agents write in one language. Each field is a list of phrases with `|` between them, in which `*`
 * stands for a few words. Letter case, accents, hyphens and apostrophes do not matter. Any field may be left out.
 */
export type ReplyWords = {
  // These can decide something, but only where they are the whole reply.

  yes?: string;
  /** A yes to doing something, which says nothing of work that is done. */
  goAhead?: string;
  praise?: string;
  /** An acknowledgement, which may mean no more than "I have read it". */
  okay?: string;
  no?: string;
  /** A cancel that can only mean the task. */
  cancelTask?: string;
  /** A cancel that means the task if its reason says that the work is not wanted. */
  cancelThis?: string;
  /** A cancel that may mean the task, or a thing that the task is about. */
  cancelIt?: string;
  /** Words that only sound like a cancel, so the writer is always asked what was meant. */
  cancelPerhaps?: string;
  hello?: string;
  thanks?: string;
  /** Words that change nothing in the phrases around them: "please", "that is". */
  filler?: string;

  // These are signs, which count anywhere in a reply and never decide an outcome.

  but?: string;
  condition?: string;
  /** A person puts off answering. */
  later?: string;
  /** Something is wrong, or is to be changed. */
  fault?: string;
  /** An agent is at work. */
  working?: string;
  /** An agent hands something over, or says that it is done. */
  delivers?: string;
  /** An agent needs something, or cannot go on. */
  stuck?: string;
  /** "This is an automated message", which may also stand below a real answer. */
  automated?: string;
  /** A vendor speaks of its service. */
  trade?: string;
  /** A person has not understood. */
  lost?: string;

  // Signs that only English has so far. Other languages are read without them.

  /** What a runtime says of itself. */
  notice?: string;
  /** A result comes with a doubt, or asks to be checked. */
  doubt?: string;
  /** Opens a sentence that says what an agent is doing. */
  activity?: string;
  /** An agent will do something, which is weaker than `working`: a result may end like this too. */
  intends?: string;
  /** A closing question that only offers more, or asks for a verdict. */
  offer?: string;
  /** An agent takes its leave. */
  welcome?: string;
  /** Words that look like a fault, but say that there is none. */
  noFault?: string;
  /** A verb for an action that an agent may ask permission for. */
  deed?: string;
  /** Opens a clause that says what to change. */
  imperative?: string;
  /** Opens a question that is a request. */
  request?: string;
  /** Opens a question about what was asked. */
  askingBack?: string;
  /** A whole clause that tells the list what to do. */
  order?: string;
  /** Opens a clause that calls something off. */
  strike?: string;
  /** Opens a clause that gives the task to a member whom it names. */
  reassign?: string;
  /** Keeps a part of what is called off, or puts something in its place. */
  keeps?: string;
  /** The reason for a cancel says that the work is not wanted at all. */
  gone?: string;
  /** The reason for a cancel suggests that the work should be done better, or by someone else. */
  redo?: string;
  /** A day, a time or the start of a condition, which must not be taken for a name in a signature. */
  time?: string;
};
