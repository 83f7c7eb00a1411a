import { canonicalJson, tagOf, toDatum, type Datum } from "./datum.js";
import type { Args, Callback, ContractRecord, Rule } from "./model.js";
import { registry, reserveName, seal, unseal } from "./registry.js";
import type { AnyCallable, Claim, Contract } from "./types.js";
import { collect, show } from "./values.js";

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

/** Equal for equal uses of a contract. */
export function contractKey(name: string, args: Datum[]): string {
  return `${name}(${canonicalJson(args).slice(1, -1)})`;
}

export function contractOf<P extends Args>(
  name: string,
  params: P,
  build: (...params: P) => Rule[],
  says?: (...params: P) => string,
): Contract {
  const key = contractKey(name, params.map(toDatum));
  // The monitor must go on seeing the values that the receipt was compared with, whatever happens to the originals.
  const isData = !key.includes('{"$":"opaque"');
  const own = isData ? (copyKeepingEffects(params) as P) : params;
  const record: ContractRecord = {
    key: isData ? key : `${name}(not constant)`,
    describe: () => `${name}(${own.map(show).join(", ")})${says ? `: "${says(...own)}"` : ""}`,
    rules: build(...own),
  };
  return seal("contract", record);
}

function copyKeepingEffects(value: unknown): unknown {
  const tag = tagOf(value);
  if (tag === "Object") return Object.fromEntries(copyKeepingEffects(Object.entries(value as object)) as never[]);
  if (tag === "Date") return new Date(value as Date);
  if (tag !== "Array" && tag !== "Set" && tag !== "Map") return value;
  return collect(tag, Array.from(value as unknown[], copyKeepingEffects));
}
