// The store of an `AsyncLocalStorage`, which is state from outside the run.
//
// Sound because its type only decides where code may be: whatever may be code is ambient, and the rest is any data.
import type { DataType } from "../../../runtime/data-type.js";
import { keyTerm } from "../data/memory.js";
import { noteRead } from "../data/races.js";
import { inside, unknown } from "../data/unknown.js";
import { PLACES } from "../data/weak-updates.js";
import { type Machine, REGIONS } from "../machine.js";
import { ABSENT, ANY, exactly, OBJECT_PROTOTYPE, PRIMITIVE } from "../values/shapes.js";
import type { ObjectShape, Shape, Value } from "../values/types.js";
import { sole } from "../values/value.js";

const MAY_BE_CODE: Shape = [
  ...PRIMITIVE,
  exactly({
    kind: "ambient",
    construct: "a part of an AsyncLocalStorage's store that, by its type, may be code",
    instead: "Give the store a type that says which parts are plain data, and use only those.",
  }),
];

function shapeOf(type: DataType): Shape {
  const text = JSON.stringify(type);
  if (!/"kind":"(opaque|effect|unknown|back)"/.test(text)) return ANY;
  const common = { origin: `store ${text}`, declared: true };
  const orPrimitive = (shape: ObjectShape): Shape => [{ kind: "object", shape }, ...PRIMITIVE];
  if (type.kind === "map")
    return orPrimitive({ ...common, kind: "table", of: "Map", key: shapeOf(type.key), value: shapeOf(type.value) });
  if (type.kind === "object") {
    const props = new Map(type.properties.map(({ name, type }) => [name, [...shapeOf(type), ...ABSENT]]));
    return orPrimitive({
      ...common,
      kind: "record",
      props,
      more: [...MAY_BE_CODE, ...ABSENT],
      proto: OBJECT_PROTOTYPE,
    });
  }
  const [only, other] =
    type.kind === "union" ? type.of.filter(({ kind }) => kind !== "undefined" && kind !== "null") : [];
  return only && !other ? shapeOf(only) : MAY_BE_CODE;
}

export function readStore(m: Machine, storage: Value, type: DataType): Value {
  if (sole(storage)?.kind !== "ref") m.mayFail();
  m.assumptions.add("the store of an AsyncLocalStorage holds plain data where its type says so");
  noteRead(m, REGIONS.outside, PLACES.variable);
  return unknown(shapeOf(type), inside("store", keyTerm(m, storage), m.state.havoc), REGIONS.outside);
}
