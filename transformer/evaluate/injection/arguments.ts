// What is injected through an entry's arguments.
//
// Sound because the runtime refuses to start the entry if a part that is typed as an effect holds another function or
// an object (runtime/injected.ts). Any other code in them is a place.
import type { Entry } from "../../ir/program.js";
import { type EffectType, shapeOfArguments } from "../data/declared.js";
import { meaningOf } from "../effects/claims.js";
import type { Machine } from "../machine.js";
import { mapList } from "../values/lists.js";
import type { List, Shape, Token } from "../values/types.js";
import { flatMap, only, sole } from "../values/value.js";
import { ENTRY } from "./holders.js";

function effectOf(m: Machine, { name, global }: EffectType): Token | undefined {
  const value = global === undefined ? [] : m.semantics.readGlobal(m, global);
  if (meaningOf(value, "effect")?.name !== name) return undefined;
  m.injected.effects.set(name, value);
  return sole(value) as Token;
}

/** Makes the entry a holder, and gives the shape of its list of arguments. */
export function inject(m: Machine, { params, sees }: Entry): Shape {
  m.injected.holders.set(ENTRY, { occupant: {}, sees, marks: [] });
  return shapeOfArguments(params, (effect) => effectOf(m, effect));
}

/** A place in a property is read when the property is. One that is a whole argument is read now. */
export function withPlacesRead(m: Machine, args: List): List {
  if (!args.items.flat().some(({ alt }) => alt.kind === "field")) return args;
  return mapList(args, (item) =>
    flatMap(item, (alt) => (alt.kind === "field" ? m.semantics.readGlobal(m, alt.global) : only(alt))),
  );
}
