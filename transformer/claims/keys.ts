// The keys by which claims tell calls apart, as a Set compares them.
import { keyTerm } from "../evaluate/data/memory.js";
import { expand } from "../evaluate/data/unknown.js";
import { isPrimitive } from "../evaluate/language/convert.js";
import type { Value } from "../evaluate/values/types.js";
import { when } from "../evaluate/values/value.js";
import { and, not } from "../smt/logic.js";
import type { Term } from "../smt/term.js";
import { atFault, type Instance, type Occurrence, type Violation } from "./occurrences.js";
import type { Reader } from "./reader.js";

export type Keyed = Occurrence & { readonly key: Term; readonly primitive: Term };

/** `broken` gets a violation wherever `fn` throws. */
export function withKeys(reader: Reader, list: readonly Occurrence[], fn: Value, broken: Violation[]): Keyed[] {
  return list.map((each) => {
    const { value, end, returns } = reader.apply(fn, each);
    broken.push({ formula: and(atFault(each), not(returns)), call: each.call, note: () => "the claim's key throws" });
    const key = reader.inspect(end, () => keyTerm(reader.m, value));
    return { ...each, key, primitive: when(expand(value), isPrimitive) };
  });
}

export const keyOf = (each: Instance): Term => each.rename((each.of as Keyed).key);
