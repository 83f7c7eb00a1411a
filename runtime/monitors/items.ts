// What the monitors over `Calls` have in common.
import { selects } from "../adopted/paths.js";
import type { Args, Call, Callback, EffectRecord } from "../model.js";
import type { Source } from "../registry.js";

/** Stops a monitor. The run words it as a refusal, as it does anything that a layer's callback throws. */
export function broken(note: string): never {
  throw new Error(note);
}

export function watching(sources: Source[], other?: EffectRecord): (effect: EffectRecord) => boolean {
  return (effect) =>
    (other !== undefined && selects(other, effect)) || sources.some((source) => selects(source.effect, effect));
}

export function eachItem(sources: Source[], call: Call, visit: (item: Args) => void): void {
  for (const source of sources) if (selects(source.effect, call.effect)) source.each(call.args, visit);
}

export function summand(select: Callback, item: Args): number {
  const value = select(...item);
  return typeof value === "number" ? value : broken(`it adds a value of type ${typeof value}`);
}
