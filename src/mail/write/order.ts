// The order of a mail's blocks, where it must differ from the template's.

import { limits } from "../../limits.ts";
import { type Block, textOf } from "./blocks.ts";

/**
 * Moves the reply lines below the template's `foot`, if it has one. A person answers in words or by a button, and so
 * does not need these lines near the top.
 */
export function keysAtFoot(blocks: Block[]): Block[] {
  const foot = blocks.find(({ type }) => type === "foot");
  if (!foot) return blocks;
  const isKeyLine = (block: Block): boolean => block.type === "reply" && block.line !== undefined;
  const lines = blocks.filter(isKeyLine);
  return [
    ...blocks.filter((block) => block.type !== "foot" && !isKeyLine(block)),
    ...(lines.length > 0 ? [foot, ...lines] : []),
  ];
}

/** The characters allowed for the breaks between blocks and for the opening mark, with room to spare. */
const BETWEEN = 2;
const OPENING_LENGTH = 20;

/**
 * Moves the longest parts below the reply lines until those are near the top. An agent that cuts a mail short then
 * loses the end of the longest part, and not the way to answer or the latest words.
 */
export function longPartsLast(blocks: Block[]): Block[] {
  const end = blocks.findLastIndex(({ type }) => type === "reply") + 1 || blocks.length;
  const above = blocks.slice(0, end).map((block) => ({ block, size: (textOf(block)?.length ?? 0) + BETWEEN }));
  let excess = above.reduce((sum, { size }) => sum + size, OPENING_LENGTH) - limits.replyLinesWithin;
  if (excess <= 0) return blocks;
  const movable = above.filter(({ block }) => ["quote", "material", "field", "link"].includes(block.type));
  const moved = new Set<Block>();
  for (const { block, size } of movable.toSorted((one, other) => other.size - one.size)) {
    if (excess <= 0) break;
    moved.add(block);
    excess -= size;
  }
  // Short parts keep their order, since a question must stand before its answer.
  const rank = ({ size }: { size: number }): number => (size > limits.materialLength ? size : 0);
  const last = movable.filter(({ block }) => moved.has(block)).sort((one, other) => rank(one) - rank(other));
  return [...blocks.filter((block) => !moved.has(block)), ...last.map(({ block }) => block)];
}
