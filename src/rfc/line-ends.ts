// Mends a mail that was saved with a bare CR at the end of each line.

const CR = 0x0d;
const LF = 0x0a;

/**
 * Only a mail that has no other line end is changed. In any other, a CR inside a header is no line end to the server
 * that vouched for the sender, so it must not start a header here.
 */
export function withLineFeeds(raw: Uint8Array): Uint8Array {
  const feed = raw.indexOf(LF);
  return feed >= 0 && feed < raw.length - 1 ? raw : raw.map((byte) => (byte === CR ? LF : byte));
}
