import { canonicalJson, toDatum, type Datum } from "./datum.js";
import type { Args, ContractRecord, Rule } from "./model.js";
import * as safety from "./monitors/safety.js";
import { registry, reserveName, seal, unseal } from "./registry.js";
import type { AnyEffect, Claim, Contract } from "./types.js";
import { show, tagOf } from "./values.js";

/**
 * Registers a contract. Its arguments at a guarantee are constants or trusted effects.
 *
 * @example
 * export const atMost = contract("email.atMost", (n: number) => calls(send).count().atMost(n), {
 *   says: (n) => `Sends at most ${n} emails`,
 * });
 */
export function contract<P extends unknown[]>(
  name: string,
  build: (...params: P) => Claim,
  spec?: NoInfer<{ says?: (...params: P) => string }>,
): (...params: P) => Contract {
  reserveName("contract", name);
  return (...params) => contractOf(name, params, (...own) => unseal("claim", build(...own)), spec?.says);
}

/** Says out loud that nothing is promised about these effects. */
export function unconstrained(...effects: [AnyEffect, ...AnyEffect[]]): Contract {
  for (const effect of effects) unseal("effect", effect);
  return contractOf<AnyEffect[]>("unconstrained", effects, () => []);
}

/** Promises that no run calls any effect but these. It does not constrain the ones listed. */
export function onlyEffects(...effects: AnyEffect[]): Contract {
  return contractOf<AnyEffect[]>("onlyEffects", effects, () => [
    safety.onlyEffects(effects.map((each) => unseal("effect", each))),
  ]);
}

/**
 * What a layer demands of, and suggests to, every entry that can reach `target`. Call it in the file that declares
 * `target`. Required contracts are proved and monitored as if the entry had stated them.
 */
export function policyFor(
  target: AnyEffect,
  policy: { required?: readonly Contract[]; recommended?: readonly ((...params: never[]) => Contract)[] },
): void {
  const effect = unseal("effect", target);
  if (!policy.required?.length) return;
  effect.required.push(...policy.required.map((required) => unseal("contract", required)));
  effect.revision = ++registry.revision;
}

export function contractKey(name: string, args: Datum[]): string {
  return canonicalJson([name, args]);
}

function contractOf<P extends Args>(
  name: string,
  params: P,
  build: (...params: P) => Rule[],
  says?: (...params: P) => string,
): Contract {
  const key = contractKey(name, params.map(toDatum));
  const isData = !key.includes('{"$":"opaque"');
  // The monitor must go on seeing the values that the receipt was compared with, whatever happens to the originals.
  const own = isData ? (copyKeepingEffects(params) as P) : params;
  const record: ContractRecord = {
    key: isData ? key : undefined,
    describe: () => `${name}(${own.map(show).join(", ")})${says ? `: "${says(...own)}"` : ""}`,
    rules: build(...own),
  };
  return seal("contract", record);
}

function copyKeepingEffects(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  const items = (): never[] => Array.from(value as Iterable<unknown>, copyKeepingEffects) as never[];
  switch (tagOf(value)) {
    case "Array":
      return items();
    case "Set":
      return new Set(items());
    case "Map":
      return new Map(items());
    case "Object":
      return Object.fromEntries(copyKeepingEffects(Object.entries(value)) as never[]);
    default:
      return structuredClone(value);
  }
}
