/**
 * Soundness bugs for mutants.mjs to plant: `{ name, file, search, replace }`.
 * `file` is relative to the project, and must hold the text `search` exactly once.
 */
export const PLANTED_BUGS = [
  {
    name: "numbers from outside are never NaN",
    file: "transformer/evaluate/data/unknown.ts",
    search: 'part.nan ? read("nan") : FALSE',
    replace: "FALSE",
  },
  {
    name: "effects never fail",
    file: "transformer/evaluate/effects/call.ts",
    search: "implies(succeeds, started)",
    replace: "and(succeeds, started)",
  },
  {
    name: "a join forgets the other branch's writes",
    file: "transformer/evaluate/control/state.ts",
    search: "mergeObjects(test, a.heap.get(address), b.heap.get(address))",
    replace: "a.heap.get(address) ?? b.heap.get(address)",
  },
  {
    name: "guessed invariants are not checked",
    file: "transformer/search/search.ts",
    search: "batch.length > 0 ? breakable(batch, 1) : []",
    replace: "[]",
  },
  {
    name: "a total leaves out the latest amount",
    file: "transformer/claims/tally.ts",
    search: "this.checkAtMost(item, path, after)",
    replace: "this.checkAtMost(item, path, before)",
  },
  {
    name: "a loop never gets past its first round",
    file: "transformer/evaluate/control/loops.ts",
    search: "entry.path.assume(le(counter, last))",
    replace: "entry.path.assume(le(counter, last)).assume(eq(last, ZERO))",
  },
];
