// Effects that reach an entry through its parameters, or through the fields of its `this`.
//
// Sound because the runtime refuses to start the entry if such a place holds another function or an object
// (runtime/injected.ts), and a field is only believed if nothing in the program assigns it after construction.
import type { DataType } from "../../../runtime/data-type.js";
import type { Entry, Global } from "../../ir/program.js";
import { type EffectType, shapeOfType } from "../data/declared.js";
import { inside, unknown } from "../data/unknown.js";
import { type Machine, REGIONS } from "../machine.js";
import { EVERY_KIND } from "../values/shapes.js";
import type { Shape, Token, Value } from "../values/types.js";
import { sole } from "../values/value.js";
import { meaningOf } from "./claims.js";

const PRIMITIVES = EVERY_KIND.filter((part) => part.kind !== "object");

function effectOf(m: Machine, { name, global }: EffectType): Token | undefined {
  const value = global === undefined ? [] : m.semantics.readGlobal(m, global);
  if (meaningOf(value, "effect")?.name !== name) return undefined;
  m.injected.effects.set(name, value);
  return sole(value) as Token;
}

const shapeWithEffects = (m: Machine, type: DataType): Shape => shapeOfType(type, (effect) => effectOf(m, effect));

/** Notes which fields the runtime checks for this entry, and gives the shape of its list of arguments. */
export function inject(m: Machine, { params, receiver }: Entry): Shape {
  for (const { key, global } of receiver?.kind === "outsideInstance" ? receiver.fields : []) {
    if (key.kind === "literal") m.injected.fields.add(global);
  }
  return shapeWithEffects(m, params);
}

/** The value of a field that is typed as an effect. An object of effects is not believed: it could change in a run. */
export function injectedField(m: Machine, { id, type, neverReassigned }: Global): Value | undefined {
  const effects = (type.kind === "union" ? type.of : [type]).filter(({ kind }) => kind === "effect");
  if (effects.length === 0 || !neverReassigned || !m.injected.fields.has(id)) return undefined;
  const shape = shapeWithEffects(m, { kind: "union", of: effects });
  // The runtime lets a primitive through. A search for one run has no use for that.
  const others = m.mode.rounds === undefined ? PRIMITIVES : [];
  return unknown([...shape, ...others], inside(`global ${id}`, m.state.epoch), REGIONS.outside);
}
