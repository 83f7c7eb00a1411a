import fc from "fast-check";

const ROLLS = fc.noBias(fc.infiniteStream(fc.nat(2 ** 30 - 1)));

/** Choices that depend on nothing but the seed, which is made of all the arguments. */
export function dice(...seeds) {
  const [stream] = fc.sample(ROLLS, { seed: fc.hash(seeds.join("/")), numRuns: 1 });
  const below = (bound) => stream.next().value % bound;
  return {
    below,
    chance: (probability) => below(1000) < probability * 1000,
    pick: (options) => options[below(options.length)],
    list: (length, item) => Array.from({ length }, item),
  };
}
