// How much of a client's types a proof believes, and what the runtime is told of each call.
//
// Sound because a property that is left out of a believed type holds arbitrary data.
import { ANY_ARGUMENTS, type DataType, type TupleType } from "../../../../runtime/data-type.js";
import type { CallSite } from "../../../../runtime/receipt.js";
import { looked, mapType } from "../../door/looked.js";
import { vocabularyOf } from "../../door/vocabulary.js";
import type { Machine } from "../../machine.js";
import type { Call } from "../../trace.js";

const believedTypes = new WeakMap<Set<string>, Map<DataType, DataType>>();

/** The type without the properties that no code names. A vendor's has thousands. */
export function believed<T extends DataType>(m: Machine, type: T): T {
  const words = vocabularyOf(m).words;
  const prune = (of: DataType): DataType => {
    if (of.kind !== "object") return mapType(of, prune);
    const properties = of.properties.filter(({ name }) => words.has(name));
    // An index signature does not speak for the properties that are declared beside it.
    const index = properties.length === of.properties.length ? of.index : undefined;
    return mapType({ kind: "object", properties, ...(index && { index }) }, prune);
  };
  const known = believedTypes.get(words) ?? new Map<DataType, DataType>();
  believedTypes.set(words, known);
  if (!known.has(type)) known.set(type, prune(type));
  return known.get(type) as T;
}

/** What the runtime is to check of these calls of one method. Complete only once the claims have been read. */
export function checkedTypes(
  m: Machine,
  calls: readonly Call[],
): { params: TupleType; adopted: { types: CallSite[]; untyped: string[]; outsideRuns?: string } } {
  const sites = calls.map(({ effect: { params, result, async, adopted } }): CallSite => {
    const { gives, hands, updates } = adopted!;
    const handed = hands?.map((each) => (typeof each === "string" ? each : looked(m, each)));
    return { params, result: looked(m, result), async, gives, hands: handed, updates };
  });
  const types = [...new Set(sites.map((site) => JSON.stringify(site)))].map((text) => JSON.parse(text) as CallSite);
  const untyped = [...m.reads.untyped].filter((name) => !(name in Object.prototype) && name !== "toJSON").sort();
  return { params: ANY_ARGUMENTS, adopted: { types, untyped, outsideRuns: calls[0]!.effect.adopted!.outsideRuns } };
}
