// A contract, since it is about every effect and so belongs to no layer.
import { selects } from "../adopted/paths.js";
import { contractOf } from "../contract.js";
import type { EffectRecord, Rule } from "../model.js";
import { unseal } from "../registry.js";
import type { AnyCallable, Contract } from "../types.js";
import { broken } from "./common.js";

/** Promises that no run calls any effect but these. It does not constrain the ones listed. */
export function onlyEffects(...effects: AnyCallable[]): Contract {
  return contractOf<AnyCallable[]>("onlyEffects", effects, () => [rule(effects.map((each) => unseal("effect", each)))]);
}

function rule(allowed: EffectRecord[]): Rule {
  return {
    watches: (effect) => !allowed.some((target) => selects(target, effect)),
    open: () => ({ start: () => broken("it is not listed") }),
  };
}
