// Checks a receipt against the contracts that an entry was really given, and works out what its runs must monitor.
import { selects } from "./adopted/paths.js";
import { link } from "./arguments.js";
import { contractKey } from "./contract.js";
import { SuretyError } from "./error.js";
import type { ContractRecord, EffectRecord, Plan, Route } from "./model.js";
import { RECEIPT_VERSIONS, type Receipt } from "./receipt.js";
import { registry } from "./registry.js";
import { signatureFault } from "./signature.js";

export function planFromReceipt(
  entryName: string,
  contracts: ContractRecord[],
  text: string | undefined,
  publicKeys: string | undefined,
): Plan {
  if (text === undefined) {
    throw new SuretyError(
      "no-receipt",
      `${entryName} has no receipt. Build with \`tspc\` or \`surety build\`, not \`tsc\`, with "ts-surety/transformer" in the tsconfig's "plugins". \`surety doctor\` finds what is missing.`,
    );
  }
  const bad = (why: string): never => {
    throw new SuretyError("bad-receipt", `The receipt of ${entryName} ${why}`);
  };
  try {
    const receipt = JSON.parse(text) as Receipt;
    if (!RECEIPT_VERSIONS.includes(receipt.version))
      bad(`has version ${receipt.version}. Build and run with one ts-surety.`);
    entryName = receipt.entry.name;
    const fault = publicKeys !== undefined && signatureFault(receipt, publicKeys);
    if (fault) bad(fault);

    const proved = receipt.contracts.map(({ name, args }) => contractKey(name, args)).join(", ");
    const stated = contracts.map(({ key }) => key).join(", ");
    if (proved !== stated) bad(`proves ${proved}, but the entry states ${stated}. Rebuild.`);

    const demanding = [...registry.effects.values()].filter(({ required }) => required.length > 0);
    const policies = receipt.effects.flatMap((effect) =>
      demanding.flatMap((target) => (selects(target, effect) ? target.required : [])),
    );
    return {
      ...planFor(entryName, [...contracts, ...policies]),
      receipt: link({ ...receipt, preflight: [...receipt.preflight] }),
    };
  } catch (error) {
    if (error instanceof SuretyError) throw error;
    return bad("is damaged. Rebuild.");
  }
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
    watchers: plan.rules.flatMap(({ rule }, index) => (rule.watches(effect) ? [index] : [])),
    keepsResult: plan.rules.some(({ rule }) => rule.keeps && selects(rule.keeps, effect)),
  };
  plan.routes.set(effect, route);
  return route;
}

function notProved(plan: Plan, effect: EffectRecord, why: string): SuretyError {
  return new SuretyError("effect-not-proved", `${plan.name} called ${effect.name}, but ${why}`);
}
