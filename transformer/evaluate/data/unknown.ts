// An arbitrary value of a given shape.
//
// A handle names a real value, and the functions here read its kind, contents and properties. Sound because
// they are constrained only by the shape and by what is true of all JavaScript values.
import { le, lt, within } from "../../smt/arithmetic.js";
import { and, eq, implies, ite, key, not } from "../../smt/logic.js";
import { applyNamed, constant, FALSE, type Term, TRUE, ZERO } from "../../smt/term.js";
import { INDEX, MAX_LENGTH } from "../values/lists.js";
import { ABSENT, EVERY_KIND, partId } from "../values/shapes.js";
import { KEY, NAME } from "../values/tables.js";
import type { Address, Alt, Container, Data, Key, List, Part, Shape, Value } from "../values/types.js";
import { flatMap, HOLE, merge, only, union } from "../values/value.js";

/** The handle of something inside what `of` names. */
export const inside = (step: string, ...of: Term[]): Term => applyNamed(step, "Int", of, { role: "handle" });
export const propertyHandle = (of: Term, name: Key): Term =>
  inside(typeof name === "string" ? `.${name}` : `[${name.description}]`, of);
export const identityOf = (handle: Term): Term => applyNamed("identity", "Int", [handle]);
export const lengthOf = (handle: Term): Term => applyNamed("length", "Int", [handle], { low: 0, high: MAX_LENGTH });

/** `term` if it is one of `values`, and otherwise the last of them. */
function oneOf(term: Term, values: readonly (string | number)[] | undefined): Term {
  if (!values) return term;
  // A literal type of 0 admits -0 too.
  const leaves = values.flatMap((value) => (value === 0 ? [0, -0] : [value])).map(constant);
  return leaves.reduceRight((rest, leaf) => ite(eq(term, leaf), leaf, rest));
}

function alternative(part: Part, handle: Term, home: Address): Alt {
  const read = (name: string): Term => applyNamed(name, "Bool", [handle]);
  switch (part.kind) {
    case "exact":
      return part.alt;
    case "boolean":
      return { kind: "boolean", term: part.values?.length === 1 ? constant(part.values[0]!) : read("truth") };
    case "string":
      return { kind: "string", term: oneOf(applyNamed("text", "String", [handle]), part.values) };
    case "number": {
      const real = applyNamed("number", part.integer ? "Int" : "Real", [handle], { role: "double" });
      return { kind: "number", nan: part.nan ? read("nan") : FALSE, real: oneOf(real, part.values) };
    }
    case "any":
      return { kind: "any", handle, region: part.region ?? home };
    case "object":
      return { kind: "data", shape: part.shape, handle, region: part.region ?? home };
    case "promise":
      return {
        kind: "promise",
        identity: identityOf(handle),
        settles: read("settles"),
        fulfils: read("fulfils"),
        value: unknown(part.value, inside("value", handle), home),
        error: unknown(part.error, inside("error", handle), home),
        time: applyNamed("time", "Real", [handle]),
        tasks: part.tasks,
      };
    case "closure": {
      const env = [...part.env].map(
        ([id, bound]) =>
          [id, typeof bound === "number" ? bound : unknown(bound, inside(`captured ${id}`, handle), home)] as const,
      );
      return { kind: "closure", fn: part.fn, env: new Map(env), identity: identityOf(handle) };
    }
  }
}

/** One case for each part of the shape, in order. */
export function casesOf(shape: Shape, handle: Term, home: Address): Value {
  let untaken = TRUE;
  return shape.map((part, i) => {
    const chosen = i === shape.length - 1 ? TRUE : applyNamed(`is ${partId(part)}`, "Bool", [handle]);
    const guard = and(untaken, chosen);
    untaken = and(untaken, not(chosen));
    // An object's own handle may be equated with another's, so it must not also record which part was chosen.
    const named = shape.length > 1 && (part.kind === "object" || part.kind === "any");
    return { guard, alt: alternative(part, named ? inside("object", handle) : handle, home) };
  });
}

export function unknown(shape: Shape, handle: Term, home: Address): Value {
  const cases = casesOf(shape, handle, home);
  return cases.length > 1 ? union(cases) : cases;
}

/** Splits every `any` by kind. */
export function expand(value: Value): Value {
  if (!value.some(({ alt }) => alt.kind === "any")) return value;
  return flatMap(value, (alt) => (alt.kind === "any" ? unknown(EVERY_KIND, alt.handle, alt.region) : only(alt)));
}

/**
 * The term that stands for a value in a Set or a Map. `objectKey` gives it for what is not a primitive or data, and
 * `apart` whatever else tells data from its twins.
 */
export function keyOf(value: Value, objectKey: (alt: Alt) => Term, apart: (data: Data) => Term[] = () => []): Term {
  const ofAlt = (alt: Alt): Term => {
    if (alt.kind === "string" || alt.kind === "boolean") return key(alt.kind, [alt.term]);
    if (alt.kind === "number") return ite(alt.nan, key("NaN"), key("number", [alt.real]));
    // A clone has the handle of its original, in another region.
    if (alt.kind === "data")
      return applyNamed(`key in region ${alt.region}`, "Int", [identityOf(alt.handle), ...apart(alt)]);
    return ["undefined", "null", "hole"].includes(alt.kind) ? key(alt.kind) : objectKey(alt);
  };
  const keys = expand(value).map(({ guard, alt }) => ({ guard, key: ofAlt(alt) }));
  return keys.reduceRight((rest, each) => ite(each.guard, each.key, rest), keys.at(-1)?.key ?? key("hole"));
}

const isPrimitiveOrData = (shape: Shape): boolean =>
  shape.every((part) => ["string", "number", "boolean", "object"].includes(part.kind));

function viewOfList({ shape, region }: Data, handle: Term): List {
  if (shape.kind !== "list") throw new Error("Not a list.");
  const element = (of: Shape, index: Term): Value => unknown(of, inside("element", handle, index), region);
  const items = (shape.items ?? []).map((item, i) => element(item, constant(i)));
  const [least, most] = [shape.required ?? 0, shape.element.length > 0 ? MAX_LENGTH : items.length];
  const free = lengthOf(handle);
  const bounded = ite(le(free, constant(least)), constant(least), ite(le(free, constant(most)), free, constant(most)));
  const length = least === most ? constant(least) : least === 0 && most === MAX_LENGTH ? free : bounded;
  return {
    length,
    items,
    rest: shape.element.length > 0 ? element(shape.element, INDEX) : undefined,
    prefix: {},
    pool: {},
  };
}

/** Its keys are listed without holes: those that a real table has are never observed. */
function viewOfTable(
  { shape, region }: Data,
  handle: Term,
): Omit<Container & { kind: "table" }, "site" | "identity" | "escaped"> {
  if (shape.kind !== "table") throw new Error("Not a table.");
  const keys = shape.key.filter((part) => partId(part) !== "hole");
  const keyAt = (of: Term, index: Term): Value => unknown(keys, inside("key", of, index), region);
  const suffix = JSON.stringify(
    keys.map((part) =>
      part.kind === "string" || part.kind === "number" || part.kind === "boolean" ? part : partId(part),
    ),
  );
  // Other keys, such as closures, have no key term that could be read off a handle.
  const comparable = keys.length > 0 && isPrimitiveOrData(keys);
  const termAt = (of: Term, index: Term): Term => keyOf(keyAt(of, index), () => ZERO);
  const positionOf = (of: Term, sought: Term): Term =>
    applyNamed(`position of ${suffix}`, "Int", [of, sought], {
      law: (position, table, wanted) =>
        and(
          lt(position, lengthOf(table)),
          comparable ? implies(le(ZERO, position), eq(termAt(table, position), wanted)) : TRUE,
        ),
    });
  const indexed = applyNamed(`index of ${suffix}`, "Int", [handle, INDEX], {
    law: (same, table, index) =>
      and(
        eq(same, index),
        comparable ? implies(within(index, lengthOf(table)), eq(positionOf(table, termAt(table, index)), index)) : TRUE,
      ),
  });
  const size = keys.length > 0 ? lengthOf(handle) : ZERO;
  const position = keys.length > 0 ? positionOf(handle, KEY) : constant(-1);
  const values = shape.value.filter((part) => partId(part) !== "hole");
  return {
    kind: "table",
    of: shape.of,
    keys: { length: size, items: [], rest: keyAt(handle, indexed), prefix: {}, pool: {} },
    position,
    value: merge(le(ZERO, position), unknown(values, inside("entry", handle, KEY), region), HOLE),
    size,
  };
}

/** The contents that an object had when it got its handle. An instance has none. */
export function view(data: Data, handle = data.handle): Container {
  const { shape, region } = data;
  const common = { site: shape.origin, identity: identityOf(data.handle), escaped: FALSE };
  if (shape.kind === "list") return { ...common, kind: "list", list: viewOfList(data, handle) };
  if (shape.kind === "table") return { ...common, ...viewOfTable(data, handle) };
  if (shape.kind === "instance") throw new Error("An instance of a built-in class has no contents to view.");
  const props = [...shape.props].map(([name, of]): [Key, Value] => [
    name,
    unknown(of, propertyHandle(handle, name), region),
  ]);
  const open = shape.more && shape.more !== ABSENT;
  const more = open
    ? { value: unknown(shape.more, inside("property", handle, NAME), region), count: lengthOf(handle) }
    : undefined;
  return {
    ...common,
    kind: "record",
    props: new Map(props),
    more,
    proto: shape.proto,
    hidden: shape.hidden,
    unordered: true,
  };
}
