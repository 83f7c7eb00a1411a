// `none`: broken by any call that is selected.
import { type Kind, safety } from "../claim.js";
import { atFault } from "../occurrences.js";
import { wordsFor } from "../wording.js";

export const none: Kind<"calls"> = ({ of }) => ({
  ...safety(of),
  isPerCall: true,
  isAbsence: true,
  breaches(reader) {
    const { occurrences, broken } = reader.select(of);
    return { violations: [...broken, ...occurrences.map((each) => ({ formula: atFault(each), call: each.call }))] };
  },
  says(m) {
    const { unit, calls } = wordsFor(m, of);
    return `There is no ${unit} ${calls}`;
  },
});
