// `some`: broken by a return before any call that passes the test is known to have returned.
import { and } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { completion, type Kind } from "../claim.js";
import { type Instance, noneOf } from "../occurrences.js";
import { completed, onReturning } from "../reader.js";
import { wordsFor } from "../wording.js";

export const some: Kind<"calls"> = ({ of }, test) => ({
  ...completion([of], test),
  breaches(reader) {
    const { occurrences, broken } = reader.select(of);
    const passes = (each: Instance): Term =>
      and(completed(reader, each), each.rename(reader.apply(test, each.of).holds));
    const unmet = onReturning(reader, noneOf(occurrences, [], passes), () => "no matching call has returned");
    return { violations: [...broken, unmet] };
  },
  says(m) {
    const words = wordsFor(m, of, test);
    return `If the entry returns, then in some completed ${words.unit} ${words.calls}, ${words.test(test)}`;
  },
});
