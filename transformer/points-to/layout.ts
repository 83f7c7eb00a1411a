// The fields of an object that was made before the run, and the members of its class that may have been replaced.
import type { OutsideInstance, Span } from "../ir/nodes.js";
import { ancestry } from "./analysis.js";
import { PRIVATE, type Thing } from "./graph.js";
import { keyExpr } from "./heap.js";

export interface Layout {
  fields: {
    key: string;
    declarer: Thing;
    /** Where a constructor or a subclass gives it a value. */
    setAt?: Span;
    /** Whether a new object has what the declarer's initialiser gave it. */
    isFirst: boolean;
  }[];
  overridden: Map<string, Span>;
}

/**
 * For an object of the class `made`, which may be any of `instances`. `changeAt` says where a property may be written.
 * `unassigned` gives the fields that a class declares and need not assign.
 */
export function layoutOf(
  made: Thing,
  instances: Thing[],
  changeAt: (key: string) => Span | undefined,
  unassigned: (declarer: Thing) => string[] = () => [],
): Layout {
  const chain = ancestry(made).filter(({ parts }) => parts);
  const subclasses = [...new Set(instances.flatMap(({ owner }) => ancestry(owner!)))].filter(
    (each) => each.parts && !chain.includes(each),
  );
  const members = new Map(chain.toReversed().flatMap(({ parts }) => [...parts!.prototype.declares]));
  const declared = [...chain, ...subclasses].flatMap(({ parts }) => [...parts!.instance.declares.keys()]);
  const written = instances.flatMap(({ writes, builds }) => [...builds.keys(), ...writes.keys()]);
  const builtAt = (key: string): Span | undefined =>
    instances
      .map(({ builds }) => builds.get(key) ?? (key.startsWith(PRIVATE) ? undefined : builds.get(undefined)))
      .find((at) => at);

  const overridden = new Map<string, Span>();
  const added = subclasses.flatMap(({ parts }) => [
    ...parts!.prototype.declares.keys(),
    ...parts!.prototype.writes.keys(),
  ]);
  for (const key of new Set([...members.keys(), ...added])) {
    if (key === undefined) continue;
    // Assigning to a setter calls it, and replaces nothing.
    const isSetter = members.get(key)?.as === "setter";
    const assigned = isSetter ? changeAt("") : (changeAt(key) ?? builtAt(key));
    const by =
      redeclaredAt(key, subclasses, "prototype") ??
      redeclaredAt(key, [...chain, ...subclasses], "instance") ??
      assigned;
    if (by) overridden.set(key, by);
  }

  const isComputed = chain.some(({ parts }) => parts!.instance.declares.has(undefined));
  const keys = [...new Set([...declared, ...written, ...chain.flatMap(unassigned)])]
    .filter((key) => key !== undefined)
    .filter((key) => !members.has(key) && !overridden.has(key));
  const fields = keys.sort().map((key) => {
    const declarer =
      chain.find(({ parts }) => parts!.instance.declares.has(key)) ??
      chain.find((each) => unassigned(each).includes(key)) ??
      made;
    const setAt = builtAt(key) ?? redeclaredAt(key, subclasses, "instance");
    return { key, declarer, setAt, isFirst: !setAt && !isComputed };
  });
  return { fields, overridden };
}

function redeclaredAt(key: string, classes: Thing[], part: "instance" | "prototype"): Span | undefined {
  const keys = key.startsWith(PRIVATE) ? [key] : [key, undefined];
  const holders = classes.map(({ parts }) => parts![part]);
  const found = holders.flatMap((each) =>
    keys.map((name) => each.declares.get(name)?.span ?? (part === "prototype" ? each.writes.get(name) : undefined)),
  );
  return found.find((at) => at);
}

/** A key as it stands in ids. */
export function plain(key: string): string {
  return key.startsWith(PRIVATE) ? key.slice(PRIVATE.length) : key;
}

export function listed(overridden: Map<string, Span>): OutsideInstance["overridden"] {
  return [...overridden].map(([key, by]) => ({ key: keyExpr(key, by), by }));
}
