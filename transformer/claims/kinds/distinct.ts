// `distinct`: broken by a call with the key of any other that may come before it.
import { and, any, eq } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";
import { type Kind, safety } from "../claim.js";
import { type Keyed, keyOf, withKeys } from "../keys.js";
import { another, evaluatedBefore, itself, reached, type Violation } from "../occurrences.js";
import { isKnownKey } from "../tally.js";
import { wordsFor } from "../wording.js";

function repeats(list: readonly Keyed[]): Violation[] {
  const isKnown = ({ key }: Keyed): boolean => isKnownKey(key);
  const byKey = new Map<Term, Keyed[]>();
  for (const each of list.filter(isKnown)) if (!byKey.get(each.key)?.push(each)) byKey.set(each.key, [each]);
  const unknown = list.filter((each) => !isKnown(each));
  return list.map((later) => {
    const clashes: Term[] = [];
    for (const rival of isKnown(later) ? byKey.get(later.key)!.concat(unknown) : list) {
      const earlier = another(rival);
      const before = evaluatedBefore(earlier, itself(later), true);
      if (before !== FALSE) clashes.push(and(earlier.reached, before, eq(keyOf(earlier), later.key)));
      // A replay may send one value thousands of times, and one certain clash is enough.
      if (clashes.at(-1) === TRUE) break;
    }
    return { formula: and(reached(later), any(clashes)), call: later.call, note: () => "a repeat" };
  });
}

export const distinct: Kind<"calls"> = ({ of }, key) => ({
  ...safety(of, key),
  isPerRun: true,
  sample: (effects) => [...effects, ...effects],
  breaches(reader) {
    const { occurrences, broken } = reader.select(of);
    const thrown = [...broken];
    const found = repeats(withKeys(reader, occurrences, key, thrown));
    return { violations: [...thrown, ...found] };
  },
  says(m) {
    const { units, calls, value } = wordsFor(m, of, key);
    return `No two ${units} ${calls} have the same ${value(key, "key")}`;
  },
});
