import { messageOf, SuretyError } from "../error.js";
import type { Args, EffectRecord } from "../model.js";
import { peek } from "../registry.js";
import type { Effect } from "../types.js";
import { demandTestSetting } from "./guard.js";
import { stub } from "./stub.js";
import { runUnproved } from "./unproved.js";

const MISSING = "surety_no_such_name";

/** Arguments that pass `requires`, with `missing` in the place of the identifier called `word`. */
export type SmokeArguments = (missing: string, word: string) => unknown[];

/**
 * Calls each effect of a layer that resolves an identifier with a name that does not exist, and rejects unless each is
 * refused as `unknown-identifier`. The resolvers are real; no effect's body runs.
 *
 * @param layer The layer's module.
 * @param samples By effect name. Without one, every parameter gets the missing name.
 * @returns What was checked, such as `"home.setThermostat: zone"`.
 * @example
 * await smokeTest(home, { "home.setThermostat": (zone) => [zone, 68] });
 */
export async function smokeTest(layer: object, samples: Record<string, SmokeArguments> = {}): Promise<string[]> {
  demandTestSetting("smokeTest");
  const checked: string[] = [];
  const faults: string[] = [];
  const unused = new Set(Object.keys(samples));
  for (const target of new Set(Object.values(layer) as Effect<Args, unknown>[])) {
    const effect = peek("effect", target);
    for (const [word, identifier] of effect?.identifiers ?? []) {
      if ("quiet" in identifier) continue;
      const { name } = effect as EffectRecord;
      const args = samples[name]?.(MISSING, word) ?? Array<string>(Math.max(target.length, 1)).fill(MISSING);
      const fault = await faultOf(target, word, args);
      if (fault) faults.push(`${name}: ${word} ${fault}`);
      checked.push(`${name}: ${word}`);
      unused.delete(name);
    }
  }
  for (const name of unused) faults.push(`${name} has sample arguments, but is no resolving effect of this layer.`);
  if (checked.length === 0) faults.push("The layer exports no effect with a `known` or `exists` identifier.");
  if (faults.length > 0) throw new Error(`The smoke test failed.\n${faults.join("\n")}`);
  return checked;
}

async function faultOf(target: Effect<Args, unknown>, word: string, args: Args): Promise<string | undefined> {
  const body = stub(target, () => undefined);
  let outcome = "";
  try {
    await runUnproved(() => target(...args));
  } catch (error) {
    const isMiss = error instanceof SuretyError && error.code === "unknown-identifier";
    if (isMiss && error.message.startsWith(`no ${word} `)) return undefined;
    outcome = messageOf(error);
  } finally {
    body.restore();
  }
  return body.calls.length > 0
    ? "accepted a name that does not exist."
    : `was not resolved; give the effect sample arguments that get that far. The call failed with: ${outcome}`;
}
