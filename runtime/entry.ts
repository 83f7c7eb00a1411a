// Entries: the functions and methods whose calls are runs. receipt.ts says how the compiler hands them a receipt.
import { type Admission, admissionFor } from "./admission.js";
import { checkLoading } from "./loading.js";
import type { Readers } from "./mark-format.js";
import { marks } from "./marks.js";
import type { Args, Callback, Guarantee, Plan } from "./model.js";
import { planFromReceipt, type Stated, withGuarantees } from "./plan.js";
import { registry, unseal } from "./registry.js";
import { inRun } from "./run.js";
import { publicKeysSetting } from "./signature.js";
import type { Contract } from "./types.js";
import { descriptorOf, isAsyncFunction } from "./values.js";

/** What the compiler appends to the call. */
type Proof = [receipt?: string, readers?: Readers];

/**
 * Makes a function an entry: the build proves that every call of it keeps all of `contracts`.
 *
 * @example
 * export const remind = guaranteed([email.atMost(1)], async (to: string) => {
 *   await email.send(to, "Your invoice is due.");
 * });
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- `never[]` would type unannotated parameters as never
export function guaranteed<F extends (...args: any[]) => unknown>(
  contracts: readonly [Contract, ...Contract[]],
  entry: F,
): F;
/**
 * The same with guarantees in terms of the entry's own arguments, as they are when it is called. `state` is a pure arrow
 * function whose body is an array literal of contract calls. If it throws, the run does not open.
 *
 * @example
 * export const refund = guaranteed((order) => [shop.refundsAtMost(order.total)], async (order: Order) => {});
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as above
export function guaranteed<F extends (...args: any[]) => unknown>(
  state: NoInfer<(...args: Parameters<F>) => readonly Contract[]>,
  entry: F,
): F;
export function guaranteed(contracts: readonly Contract[] | Callback, entry: Callback, ...proof: Proof): Callback {
  if (typeof entry !== "function") throw new TypeError("guaranteed takes an array of contracts, then a function.");
  return wrap(entry, guaranteesOf(typeof contracts === "function" ? [contracts] : contracts), proof);
}

/**
 * Makes a method an entry, under standard decorators or `experimentalDecorators`. Stackable; all contracts must hold.
 *
 * @example
 * class Billing {
 *   \@guarantee(bank.maxSpend(500))
 *   static async payOverdue() {}
 * }
 */
export function guarantee(
  ...contracts: [Contract, ...Contract[]]
): (target: unknown, context: unknown, descriptor?: unknown) => void;
/** The same with guarantees in terms of the method's own arguments, as for `guaranteed`. */
export function guarantee(
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a decorator cannot see the method's parameters
  state: (...args: any[]) => readonly Contract[],
): (target: unknown, context: unknown, descriptor?: unknown) => void;
export function guarantee(...args: unknown[]): (target: unknown, context: unknown, descriptor?: unknown) => unknown {
  const receiptAt = args.findIndex((arg) => typeof arg === "string");
  const proof = (receiptAt < 0 ? [] : args.splice(receiptAt)) as Proof;
  const stated = guaranteesOf(args);
  const decorate = (method: unknown): Callback => {
    if (typeof method !== "function")
      throw new TypeError("@guarantee goes on a method. For a function, use guaranteed.");
    const below = registry.stacked.get(method as Callback);
    const body = below?.body ?? (method as Callback);
    const guarantees = [...stated, ...(below?.guarantees ?? [])];
    const entry = wrap(body, guarantees, proof, method as Callback);
    if (receiptAt < 0) registry.stacked.set(entry, { body, guarantees });
    return entry;
  };
  return (target, context, descriptor) => {
    if (typeof context === "object") return decorate((context as DecoratorContext).kind === "method" && target);
    const property = descriptor as PropertyDescriptor | undefined;
    const entry = decorate(property?.value);
    property!.value = entry;
    return property;
  };
}

function guaranteesOf(contracts: readonly unknown[]): Guarantee[] {
  if (!Array.isArray(contracts) || contracts.length === 0) throw new TypeError("An entry needs a list of contracts.");
  const isState = (each: unknown): each is Callback =>
    typeof each === "function" && ![...registry.declared.values()].includes(each as Callback);
  return contracts.map((each) => (isState(each) ? each : unseal("contract", each)));
}

function statedFor(guarantees: Guarantee[], args: Args): Stated[] {
  return guarantees.flatMap((each): Stated[] => {
    if (typeof each !== "function") return [{ contract: each }];
    // No copy of the arguments is needed: the function is proved to change nothing, and each contract copies its own.
    const made = registry.currentRun.run(undefined, each, ...args) as Contract[];
    return made.map((contract) => ({ contract: unseal("contract", contract), isComputed: true }));
  });
}

/** The receipt is read at the first call, so that one unproved entry does not stop its module from loading. */
function wrap(body: Callback, guarantees: Guarantee[], [receipt, readers]: Proof, original = body): Callback {
  const isAsync = isAsyncFunction(body);
  const isComputed = guarantees.some((each) => typeof each === "function");
  let plan: Plan | undefined;
  let admit: Admission;
  let checkedAgainst: string | undefined;

  function entry(this: unknown, ...args: Args): unknown {
    const publicKeys = publicKeysSetting();
    if (plan?.revision !== registry.revision || publicKeys !== checkedAgainst) {
      const read = planFromReceipt(body.name || "an anonymous entry", receipt, publicKeys);
      plan = isComputed ? read : withGuarantees(read, statedFor(guarantees, []));
      admit = admissionFor(plan.receipt!);
      checkedAgainst = publicKeys;
    }
    // The function may have more parameters than its type shows. An enclosing proof has followed them into the body, but not into the guarantees.
    const params = plan.receipt!.takes?.params;
    const most = params && !params.rest ? params.elements.length : Infinity;
    if (args.length > most && !registry.currentRun.getStore()) args.length = most;
    const admitted = (): Plan => {
      checkLoading(plan!.receipt!);
      admit(args, this, readers);
      return isComputed ? withGuarantees(plan!, statedFor(guarantees, args.slice(0, most))) : plan!;
    };
    return inRun(plan, () => body.apply(this, args), isAsync, admitted);
  }
  async function asyncEntry(this: unknown, ...args: Args): Promise<unknown> {
    return await entry.apply(this, args);
  }
  const wrapper = isAsync ? asyncEntry : entry;
  marks.bodies.set(wrapper, body);
  return disguise(wrapper, original);
}

/** The part of the reflect-metadata polyfill that frameworks use to mark methods. */
interface Metadata {
  getOwnMetadataKeys?(target: object): unknown[];
  getOwnMetadata(key: unknown, target: object): unknown;
  defineMetadata(key: unknown, value: unknown, target: object): void;
}

/** Gives the wrapper the name, length, properties and metadata that other decorators gave the original. */
function disguise(wrapper: Callback, original: Callback): Callback {
  for (const key of Reflect.ownKeys(original)) {
    Reflect.defineProperty(wrapper, key, descriptorOf(original, key)!);
  }
  const metadata = Reflect as unknown as Metadata;
  for (const key of metadata.getOwnMetadataKeys?.(original) ?? []) {
    metadata.defineMetadata(key, metadata.getOwnMetadata(key, original), wrapper);
  }
  return wrapper;
}
