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
  /** May say no more than "I have read it". */
  okay?: string;
  no?: string;
  /** These can only mean the task. */
  cancelTask?: string;
  /** These mean the task if their reason says that it is not wanted. */
  cancelThis?: string;
  /** These may mean a thing that the task is about. */
  cancelIt?: string;
  /** These sound like a cancel, and always draw the question. */
  cancelPerhaps?: string;
  hello?: string;
  thanks?: string;
  /** ReplyWords that change nothing around the others: "please", "that is". */
  filler?: string;

  // These are signs, which count anywhere in a reply and never decide an outcome.

  but?: string;
  condition?: string;
  /** A person puts its answer off. */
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
  /** It looks like a fault, and says that there is none. */
  noFault?: string;
  /** What an agent asks leave to do. */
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
  /** Comes before a member's name. */
  reassign?: string;
  /** Keeps a part of what is called off, or puts something in its place. */
  keeps?: string;
  /** The reason for a cancel says that the work is not wanted at all. */
  gone?: string;
  /** The reason for a cancel may be a wish to have it done better, or someone else's. */
  redo?: string;
  /** A day, a time or the start of a condition, which is no name in a signature. */
  time?: string;
};
