// `sharesValue`: broken by a return before a call of each selection is known to have returned with one key.
import { need } from "../../evaluate/effects/builders.js";
import { meaningOf } from "../../evaluate/effects/claims.js";
import { and, eq, not } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import { completion, type Kind } from "../claim.js";
import { type Keyed, keyOf, withKeys } from "../keys.js";
import { type Instance, noneOf } from "../occurrences.js";
import { completed, onReturning } from "../reader.js";
import { wordsFor } from "../wording.js";

export const sharesValue: Kind<"calls"> = ({ of }, second, key) => {
  const other = need(meaningOf(second, "calls"), "a selection of calls").of;
  return {
    ...completion([of, other], key),
    breaches(reader) {
      const selected = [of, other].map((each) => reader.select(each));
      const broken = selected.flatMap((each) => each.broken);
      const [left, right] = selected.map(({ occurrences }) => withKeys(reader, occurrences, key, broken));
      // The monitor sees a copy of each call's arguments, so one object is not one key.
      const shared = (a: Instance): Term =>
        and(
          completed(reader, a),
          a.rename((a.of as Keyed).primitive),
          not(noneOf(right!, [a], (b) => and(completed(reader, b), eq(keyOf(a), keyOf(b))))),
        );
      return { violations: [...broken, onReturning(reader, noneOf(left!, [], shared), () => "no value is shared")] };
    },
    says(m) {
      const { unit, calls, value } = wordsFor(m, of, key);
      return `If the entry returns, a completed ${unit} ${calls} and one ${wordsFor(m, other).calls} have the same ${value(key, "key")}`;
    },
  };
};
