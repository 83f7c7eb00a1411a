// Checks a receipt against the contracts that an entry was really given, and works out what its runs must monitor.
import { link } from "./arguments.js";
import { contractKey } from "./contract.js";
import { showDatum } from "./datum.js";
import { SuretyError } from "./error.js";
import type { ContractRecord, EffectRecord, Plan, Route } from "./model.js";
import { RECEIPT_VERSION, type Receipt } from "./receipt.js";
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
      `${entryName} has no receipt, so it was not proved. Build it with tspc, \`surety build\` or a ts-surety bundler plugin; \`surety doctor\` finds what is missing.`,
    );
  }
  const bad = (why: string): never => {
    throw new SuretyError("bad-receipt", `The receipt of ${entryName} ${why}`);
  };
  const receipt = parse(text) ?? bad("is damaged. Rebuild.");
  if (receipt.version !== RECEIPT_VERSION) {
    bad(`has version ${receipt.version}, but this runtime reads ${RECEIPT_VERSION}. Build and run with one ts-surety.`);
  }
  if (!isWellFormed(receipt)) bad("is damaged. Rebuild.");
  entryName = receipt.entry.name;
  const fault = publicKeys !== undefined && signatureFault(receipt, publicKeys);
  if (fault) bad(fault);

  const proved = receipt.contracts;
  if (
    proved.length !== contracts.length ||
    proved.some(({ name, args }, index) => contractKey(name, args) !== contracts[index]!.key)
  ) {
    const was = proved.map(({ name, args }) => `${name}(${args.map(showDatum).join(", ")})`);
    const now = contracts.map((contract) => contract.describe());
    bad(`proves ${was.join(", ")}, but the entry states ${now.join(", ")}. Rebuild.`);
  }
  const policies = receipt.effects.flatMap(({ name }) => registry.effects.get(name)?.required ?? []);
  const plan = planFor(entryName, [...contracts, ...policies]);
  const { params, self } = receipt.injected ?? {};
  plan.receipt = {
    ...receipt,
    injected: receipt.injected && { params: params && link(params), self: self && link(self) },
  };
  return plan;
}

/** Without a receipt, a plan allows every effect. */
export function planFor(name: string, contracts: ContractRecord[]): Plan {
  const rules = [...new Set(contracts)].flatMap((contract) => contract.rules.map((rule) => ({ rule, contract })));
  return { name, rules, routes: new Map(), revision: registry.revision };
}

export function routeOf(plan: Plan, effect: EffectRecord): Route {
  let route = plan.routes.get(effect);
  if (plan.receipt && effect.revision > plan.revision) {
    throw notProved(plan, effect, "its policy was declared after the run opened. Import its layer at start-up.");
  }
  if (route) return route;
  const listed = plan.receipt?.effects.find(({ name }) => name === effect.name);
  if (plan.receipt && !listed) {
    throw notProved(
      plan,
      effect,
      "its receipt does not list that effect. The code has changed since the proof: rebuild.",
    );
  }
  route = {
    params: listed && link(listed.params),
    watchers: plan.rules.flatMap(({ rule }, index) => (rule.watches(effect) ? [index] : [])),
    keepsResult: plan.rules.some(({ rule }) => rule.keeps === effect),
  };
  plan.routes.set(effect, route);
  return route;
}

function notProved(plan: Plan, effect: EffectRecord, why: string): SuretyError {
  return new SuretyError("effect-not-proved", `${plan.name} called ${effect.name}, but ${why}`);
}

function parse(text: string): Receipt | undefined {
  try {
    const receipt = JSON.parse(text) as Receipt;
    return typeof receipt.version === "number" ? receipt : undefined;
  } catch {
    return undefined;
  }
}

/** Covers the fields that the runtime reads. */
function isWellFormed({ entry, contracts, effects, preflight }: Receipt): boolean {
  return (
    typeof entry?.name === "string" &&
    [contracts, effects, preflight].every((list) => Array.isArray(list) && list.every(Boolean)) &&
    contracts.every(({ args }) => Array.isArray(args)) &&
    effects.every(({ params }) => Array.isArray(params?.elements))
  );
}
