import { types } from "node:util";
import { tagOf } from "./datum.js";
import { isPlatform, memberOf } from "./members.js";
import type { Args, Callback, Rule } from "./model.js";
import { perRun } from "./per-run.js";
import { registry, reserveName, seal, unseal } from "./registry.js";
import type { AnyCallable, Claim, Contract } from "./types.js";
import { collect, show } from "./values.js";

/**
 * Registers a contract. Its arguments at a guarantee are constants, trusted effects, or computed from the entry's own.
 *
 * @example
 * export const atMost = contract("email.atMost", (n: number) => calls(send).count().atMost(n), {
 *   says: (n) => `Sends at most ${n} emails`,
 * });
 */
export function contract<P extends unknown[]>(
  name: string,
  build: (...params: P) => Claim,
  spec?: NoInfer<{
    says?: (...params: P) => string;
    /** A further claim that only the monitor judges. The prover does not read it, so it may ask the live system. */
    monitored?: (...params: P) => Claim;
  }>,
): (...params: P) => Contract {
  reserveName("contract", name);
  const rules = (...own: P): Rule[] =>
    [build, spec?.monitored].flatMap((claim) => (claim ? unseal("claim", claim(...own)) : []));
  const use = (...params: P): Contract => contractOf(name, params, rules, spec?.says);
  registry.declared.set(`contract ${name}`, use as Callback);
  return use;
}

/** Says out loud that nothing is promised about these effects. */
export function unconstrained(...effects: [AnyCallable, ...AnyCallable[]]): Contract {
  for (const effect of effects) unseal("effect", effect);
  return contractOf<AnyCallable[]>("unconstrained", effects, () => []);
}

/**
 * What a layer demands of, and suggests to, every entry that can reach `target`. Call it in the file that declares
 * `target`. Required contracts are proved and monitored as if the entry had stated them.
 */
export function policyFor(
  target: AnyCallable,
  policy: { required?: readonly Contract[]; recommended?: readonly ((...params: never[]) => Contract)[] },
): void {
  const effect = unseal("effect", target);
  if (!policy.required?.length) return;
  effect.required.push(...policy.required.map((required) => unseal("contract", required)));
  effect.revision = ++registry.revision;
}

export function contractOf<P extends Args>(
  name: string,
  params: P,
  build: (...params: P) => Rule[],
  says?: (...params: P) => string,
): Contract {
  // The monitor must go on seeing these values, whatever happens to the originals.
  const args = copyKeepingEffects(params, new Map()) as P;
  const rules = build(...args);
  const words = (text: string): string => (rules.some(({ isPerRun }) => isPerRun) ? perRun(text) : text);
  const describe = (): string => `${name}(${args.map(show).join(", ")})${says ? `: "${words(says(...args))}"` : ""}`;
  return seal("contract", { name, args, describe, rules });
}

const KINDS = Object.entries({ Array: Array.isArray, Set: types.isSet, Map: types.isMap, Date: types.isDate });

/** A run's argument may name a class of its own choosing, and do so by a getter. */
function kindOf(value: unknown): string {
  const tag = Object(value) === value && !types.isProxy(value) && memberOf(value as object, Symbol.toStringTag);
  if (!tag || isPlatform(tag.level) || typeof value === "function") return tagOf(value);
  return KINDS.find(([, is]) => is(value))?.[0] ?? "Object";
}

function copyKeepingEffects(value: unknown, made: Map<unknown, unknown>): unknown {
  const tag = kindOf(value);
  if (tag === "Date") return new Date(value as Date);
  if (!["Object", "Array", "Set", "Map"].includes(tag)) return value;
  if (made.has(value)) return made.get(value);
  // A cycle leads back to the original.
  made.set(value, value);
  const inner = (item: unknown): unknown => copyKeepingEffects(item, made);
  const copy =
    tag === "Object"
      ? Object.fromEntries(Object.entries(value as object).map(([key, item]) => [key, inner(item)]))
      : collect(tag, Array.from(value as unknown[], inner));
  made.set(value, copy);
  return copy;
}
