// Checks a receipt against the contracts that an entry was really given, and works out what its runs must monitor.
import { selects } from "./adopted/paths.js";
import { link } from "./arguments.js";
import { canonicalJson, type Datum, isExpression, showDatum, toDatum } from "./datum.js";
import { SuretyError } from "./error.js";
import type { ContractRecord, EffectRecord, Plan, Route } from "./model.js";
import { RECEIPT_VERSIONS, type Receipt, type ReceiptContract } from "./receipt.js";
import { registry } from "./registry.js";
import { signatureFault } from "./signature.js";

/** With just what layers require. `withGuarantees` completes it. */
export function planFromReceipt(entryName: string, text: string | undefined, publicKeys: string | undefined): Plan {
  if (text === undefined) {
    throw new SuretyError(
      "no-receipt",
      `${entryName} has no receipt. Build with \`tspc\` or \`surety build\`, not \`tsc\`, with "ts-surety/transformer" in the tsconfig's "plugins". \`surety doctor\` finds what is missing.`,
    );
  }
  try {
    const receipt = JSON.parse(text) as Receipt;
    if (!RECEIPT_VERSIONS.includes(receipt.version))
      throw badReceipt(entryName, `has version ${receipt.version}. Build and run with one ts-surety.`);
    entryName = receipt.entry.name;
    const fault = publicKeys !== undefined && signatureFault(receipt, publicKeys);
    if (fault) throw badReceipt(entryName, fault);

    const demanding = [...registry.effects.values()].filter(({ required }) => required.length > 0);
    const policies = receipt.effects.flatMap((effect) =>
      demanding.flatMap((target) => (selects(target, effect) ? target.required : [])),
    );
    const contracts = receipt.contracts.map((each) => ({ ...each, args: [...each.args] }));
    return {
      ...planFor(entryName, policies),
      receipt: link({ ...receipt, contracts, preflight: [...receipt.preflight] }),
    };
  } catch (error) {
    throw error instanceof SuretyError ? error : badReceipt(entryName, "is damaged. Rebuild.");
  }
}

const badReceipt = (entryName: string, why: string): SuretyError =>
  new SuretyError("bad-receipt", `The receipt of ${entryName} ${why}`);

/** A contract as an entry states it. One that `isComputed` was made from a run's arguments. */
export interface Stated {
  contract: ContractRecord;
  isComputed?: boolean;
}

function isProved({ contract, isComputed }: Stated, { name, args }: ReceiptContract): boolean {
  const fits = (proved: Datum, index: number): boolean => {
    if (isExpression(proved)) return isComputed === true;
    const text = canonicalJson(toDatum(contract.args[index]));
    return text === canonicalJson(proved) && !text.includes('{"$":"opaque"');
  };
  return contract.name === name && contract.args.length === args.length && args.every(fits);
}

/** Throws unless they are the guarantees that the receipt proves. */
export function withGuarantees(plan: Plan, stated: Stated[]): Plan {
  const proved = plan.receipt!.contracts;
  if (stated.length !== proved.length || !stated.every((each, index) => isProved(each, proved[index]!))) {
    const show = (list: ReceiptContract[]): string =>
      list.map(({ name, args }) => `${name}(${args.map(showDatum).join(", ")})`).join(", ");
    // What a run's arguments give may be secret.
    const own = stated.map(({ contract: { name, args }, isComputed }) => ({
      name,
      args: isComputed ? [{ $: "..." }] : args.map(toDatum),
    }));
    throw badReceipt(plan.name, `proves ${show(proved)}, but the entry states ${show(own)}. Rebuild.`);
  }
  const contracts = [...stated.map(({ contract }) => contract), ...plan.rules.map(({ contract }) => contract)];
  return { ...planFor(plan.name, contracts), receipt: plan.receipt, revision: plan.revision };
}

/** Without a receipt, a plan allows every effect. */
export function planFor(name: string, contracts: ContractRecord[]): Plan {
  const rules = [...new Set(contracts)].flatMap((contract) => contract.rules.map((rule) => ({ rule, contract })));
  return { name, rules, routes: new Map(), revision: registry.revision };
}

export function routeOf(plan: Plan, effect: EffectRecord): Route {
  let route = plan.routes.get(effect);
  if (plan.receipt && effect.revision > plan.revision) {
    throw notProved(plan, effect, "its policy came after the run opened. Import it at start-up.");
  }
  if (route) return route;
  const listed = plan.receipt?.effects.find(({ name }) => name === effect.name);
  if (plan.receipt && !listed) {
    throw notProved(plan, effect, "its receipt does not list that. Rebuild.");
  }
  route = {
    params: listed?.params,
    result: listed?.result,
    canWait: effect.isAsync || listed?.async === true,
    watchers: plan.rules.flatMap(({ rule }, index) => (rule.watches(effect) ? [index] : [])),
    quotas: plan.rules.flatMap(({ rule }) => (rule.quota && rule.watches(effect) ? [rule.quota] : [])),
    keepsResult: plan.rules.some(({ rule }) => rule.keeps && selects(rule.keeps, effect)),
  };
  plan.routes.set(effect, route);
  return route;
}

function notProved(plan: Plan, effect: EffectRecord, why: string): SuretyError {
  return new SuretyError("effect-not-proved", `${plan.name} called ${effect.name}, but ${why}`);
}
