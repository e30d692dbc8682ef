import { createHash } from "node:crypto";

/** A seeded source of choices. Each `purpose` has its own, so that timing cannot change what another one draws. */
export function chanceFor(seed, purpose) {
  let drawn = 0;
  const fraction = () => createHash("sha256").update(`${seed} ${purpose} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    fraction,
    between,
    oneIn: (count) => fraction() < 1 / count,
    pick: (list) => list[between(0, list.length - 1)],
    shuffled: (list) =>
      list
        .map((item) => ({ item, place: fraction() }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
    bytes: (outputLength) => createHash("shake256", { outputLength }).update(String(fraction())).digest(),
  };
}

/** Each key of a table once, and then more of them by their rows' `weight`, up to `count`. */
export function dealt(chance, table, count) {
  const names = Object.keys(table);
  const weighted = names.flatMap((name) => Array(table[name].weight).fill(name));
  return Array.from({ length: count }, (_, at) => names[at] ?? chance.pick(weighted));
}
