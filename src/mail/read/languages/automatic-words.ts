// The words by which away replies, bounces and receipts are known in one language.

/** Each field is a list of lower-case phrases with `|` between. A `*` stands for a few words of one sentence. */
export type AutomaticWords = {
  /** What a responder puts before the subject. */
  replySubject: string;
  /** A subject label that a responder writes, but that a person might write too. */
  awaySubject: string;
  /** The mail says that a machine wrote it. */
  automatic: string;
  /** The writer says that they themselves are away. */
  away: string;
  /** The other stock sentences of an away message, one kind to a phrase. */
  stock: string;
  /** A server has given up. Subjects and bodies alike. */
  failed: string;
  /** A server is still trying. */
  delayed: string;
  /** What comes before the subject in a read or delivery receipt. */
  receiptSubject: string;
  /** What follows the name in the text of an emoji reaction. */
  reacted: string;
};
