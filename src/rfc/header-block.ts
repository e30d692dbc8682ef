// Finds the header block of a raw mail without parsing it.

/**
 * Several times what the wordiest provider writes. Without a bound, a mail that is all header would evade the size
 * limit.
 */
export const HEADER_BLOCK_BYTES = 128 * 1024;

const CR = 0x0d;
const LF = 0x0a;

/** A mail's headers with the empty line that ends them (RFC 5322 §2.1), cut at `HEADER_BLOCK_BYTES`. Not a copy. */
export function headerBlock(raw: Uint8Array): Uint8Array {
  const start = raw.subarray(0, HEADER_BLOCK_BYTES);
  for (let end = start.indexOf(LF); end >= 0; end = start.indexOf(LF, end + 1)) {
    if (start[end + 1] === LF) return start.subarray(0, end + 2);
    if (start[end + 1] === CR && start[end + 2] === LF) return start.subarray(0, end + 3);
  }
  return start;
}
