// An effect that a generic function made has the types of the layer's constant that holds it.
//
// Sound because the runtime holds the effect to whichever types the receipt lists. They come from the layer alone, so
// no cast in an entry can widen what the body is given.
import type { Global } from "../../ir/program.js";
import { constant } from "../../smt/term.js";
import { getKey } from "../language/read.js";
import { beforeAnyRun } from "../language/loading.js";
import type { Machine } from "../machine.js";
import type { Effect } from "../trace.js";
import type { Value } from "../values/types.js";
import { meaningOf } from "./claims.js";

/** The constant that is set first is the nearest to the factory. */
export function noteEffectTypes(m: Machine, { effects = [], trusted }: Global, value: Value): void {
  for (const { path, ...types } of trusted ? effects : []) {
    const held = beforeAnyRun(m, () => path.reduce((holder, key) => getKey(m, holder, constant(key)), value)).value;
    const effect = held && meaningOf(held, "effect");
    if (effect?.isGeneric && !m.effectTypes.has(effect.name)) m.effectTypes.set(effect.name, types);
  }
}

/** Nothing, after a refusal, if no constant gives its types. */
export function withOwnTypes(m: Machine, effect: Effect): Effect | undefined {
  const types = effect.isGeneric ? m.effectTypes.get(effect.name) : effect;
  if (types) return types === effect ? effect : { ...effect, ...types };
  m.refuse(
    `a call of ${effect.name}, whose parameters have the types that a generic function was given`,
    "Keep the effect in a constant of its layer, or in a property of one, so that its types can be read.",
  );
  return undefined;
}
