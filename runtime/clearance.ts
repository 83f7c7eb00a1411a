// The last steps before a body starts, and the only ones that can wait: identifiers, and then the ledger.
import { summand } from "./claims/selection.js";
import { clone } from "./clone.js";
import { messageOf, SuretyError } from "./error.js";
import { resolveIdentifiers } from "./identifiers.js";
import type { Args, Call, Charge, Quota } from "./model.js";
import { registry } from "./registry.js";
import { demandUnfailed } from "./run.js";

const CANNOT_WAIT =
  "it cannot wait for the ledger. Make its body async; for a client's method, await its promise and chain nothing on it.";
const NO_LEDGER =
  'it has a limit across runs, and there is no ledger. At start-up, call configure({ dataDir: "surety-ledger" }) or configure({ url }) from "ts-surety/ledger".';

/** Returns a promise only if there is something to wait for. `own` is the body's copy of the arguments. */
export function clearance(call: Call, own: Args, canWait: boolean, copy = clone): Promise<void> | undefined {
  if (call.passage.quotas.length > 0) return withLedger(call, own, canWait, copy);
  return call.effect.identifiers.length > 0 ? resolveIdentifiers(call.effect, own, canWait) : undefined;
}

function withLedger(call: Call, own: Args, canWait: boolean, copy: typeof clone): Promise<void> {
  if (!canWait) throw overQuota(call, copy, CANNOT_WAIT);
  return resolveIdentifiers(call.effect, own, canWait)?.then(() => reserve(call, copy)) ?? reserve(call, copy);
}

async function reserve(call: Call, copy: typeof clone): Promise<void> {
  const { run, quotas } = call.passage;
  demandUnfailed(run);
  let charges: Charge[];
  try {
    charges = quotas.map((quota) => chargeOf(quota, call)).filter(({ items }) => items.length > 0);
  } catch (cause) {
    throw overQuota(call, copy, `its limit across runs cannot be worked out: ${messageOf(cause)}`, { cause });
  }
  if (charges.length === 0) return;
  if (!registry.ledger) throw overQuota(call, copy, NO_LEDGER);
  await registry.ledger.reserve(call.effect.name, charges).catch((error: Error) => {
    throw overQuota(call, copy, error.message, error.cause ? { cause: error.cause } : {});
  });
}

function chargeOf(quota: Quota, call: Call): Charge {
  const items: Charge["items"] = [];
  quota.of.open()(call, (item) => items.push({ key: quota.keyOf?.(...item), amount: summand(quota.select, item) }));
  return { quota, items };
}

function overQuota({ effect, args }: Call, copy: typeof clone, why: string, options?: ErrorOptions): SuretyError {
  const call = { effect: effect.name, args: copy(args) };
  return new SuretyError("quota", `${effect.name} was refused: ${why}`, { ...options, call });
}
