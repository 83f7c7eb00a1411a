// `every`: broken by a call of which the test does not hold, or throws.
import { type Kind, safety } from "../claim.js";
import { failing } from "../reader.js";
import { wordsFor } from "../wording.js";

export const every: Kind<"calls"> = ({ of }, test) => ({
  ...safety(of, test),
  isPerCall: true,
  breaches(reader) {
    const { occurrences, broken } = reader.select(of);
    return { violations: [...broken, ...failing(reader, occurrences, test)] };
  },
  says(m) {
    const words = wordsFor(m, of, test);
    return `In every ${words.unit} ${words.calls}, ${words.test(test)}`;
  },
});
