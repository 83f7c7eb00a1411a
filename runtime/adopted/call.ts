// A call of an adopted client's method, or of a scope, inside a run. It passes the same gate as any effect. Its types
// are those of the entry's own calls of the method, which the receipt lists; it must fit one of them.
import { clearance } from "../clearance.js";
import type { DataType } from "../data-type.js";
import { tagOf } from "../datum.js";
import { abort, announce, refusal } from "../effect.js";
import { messageOf, SuretyError } from "../error.js";
import { misfit } from "../fit.js";
import { isClass } from "../members.js";
import type { Args, Call, Callback, EffectRecord, Run } from "../model.js";
import { demandOpen } from "../passage.js";
import type { CallSite } from "../receipt.js";
import { registry } from "../registry.js";
import { demandUnfailed, settleCall } from "../run.js";
import { holds, isScalar, isThenable } from "../values.js";
import { HeldCallback } from "./callback.js";
import { copyArguments, copyResult, watchUpdates } from "./copy.js";
import { LazyPromise, PostponedPromise } from "./lazy.js";

export interface Method {
  effect: EffectRecord;
  /** Present for a scope. */
  scope?: { times: number; isTransaction: boolean };
  /** The client's own method, bound to its object. */
  invoke: Callback;
  /** Adopts something that the client gave, under a name from the receipt. */
  adoptAs(name: string, value: object): object;
  /** The names of what it hands to a callback and of what it returns, in a test's run, which has no receipt. */
  unproved(result: unknown): { hands?: string; gives?: string };
}

/** An adopted object may be handed to a method that gives another like it, as for a transaction. */
const clientIn = (arg: unknown): ReturnType<typeof registry.clients.get> =>
  typeof arg === "object" ? registry.clients.get(arg!) : undefined;

const isOpen = (run: Run | undefined): boolean => !run || (!run.closed && isOpen(run.parent));

export function callMethod(method: Method, innermost: Run, given: Args): unknown {
  const { effect, scope } = method;
  const callbackAt = scope ? given.findIndex((arg) => typeof arg === "function" && !isClass(arg)) : -1;
  const batch = scope && callbackAt < 0 && Array.isArray(given[0]) ? [...(given[0] as Args)] : undefined;
  let args: Args;
  try {
    const isHidden = (arg: unknown, i: number): boolean => i === callbackAt || clientIn(arg) !== undefined;
    args = copyArguments(given.map((arg, i) => (isHidden(arg, i) ? undefined : batch && i === 0 ? [] : arg)));
  } catch (cause) {
    throw new SuretyError("argument", `${effect.name} takes only data, but ${messageOf(cause)}.`, { cause });
  }
  const call: Call = { effect, passage: demandOpen(innermost, effect), args, outcome: "pending", result: undefined };
  return registry.currentRun.run(undefined, () => {
    announce(call, copyArguments);
    const performance = new Performance(method, innermost, call);
    try {
      return performance.start(given, callbackAt, batch);
    } catch (error) {
      return performance.fail(error);
    }
  });
}

class Performance {
  /** For each proof that the call is part of, innermost first, the sites that it may come from. */
  readonly #proofs: { sites: CallSite[]; untyped?: string[] }[] = [];
  #held: HeldCallback | undefined;
  /** The entry awaited it while the run was open, though the client's method had yet to be called. */
  #isAwaitedInTime = false;
  #repeatUpdates = (): void => {};

  constructor(
    private readonly method: Method,
    private readonly run: Run,
    private readonly call: Call,
  ) {}

  /** None in a test's run. */
  get #sites(): CallSite[] | undefined {
    return this.#proofs[0]?.sites;
  }

  start(given: Args, callbackAt: number, batch: Args | undefined): unknown {
    const { method, run, call } = this;
    const { effect, scope } = method;
    for (let each: Run | undefined = run; each; each = each.parent) {
      const { effects, untyped } = each.plan.receipt ?? {};
      if (effects) this.#proofs.push({ sites: effects.find(({ name }) => name === effect.name)?.sites ?? [], untyped });
    }
    this.#narrow("argument", "arguments", call.args, ({ params }) => params);

    const own = copyArguments(call.args).map((arg, i) => clientIn(given[i])?.real ?? arg);
    const updated = this.#sites?.find(({ updates }) => updates !== undefined)?.updates;
    if (updated !== undefined) this.#repeatUpdates = watchUpdates(given[updated], own[updated]);
    if (callbackAt >= 0) {
      const limits = { name: effect.name, times: scope!.times };
      this.#held = new HeldCallback(limits, run, given[callbackAt] as Callback, (args) => this.#receive(args));
      own[callbackAt] = this.#held.call;
    }
    const invoke = (args: Args): unknown => (demandUnfailed(run), effect.body.apply(method.invoke, args));
    const body = (): unknown =>
      batch ? PostponedPromise.batch(batch, (deferred) => invoke([deferred, ...own.slice(1)])) : invoke(own);
    const isAsync = effect.isAsync || (this.#sites?.every(({ async }) => async === "yes") ?? false);
    // A test's run has no types to say so. What is chained on a promise cannot wait, since it must be there at once.
    const canWait = !this.#sites || (isAsync && !this.#sites.some(({ gives }) => gives));
    const waiting = clearance(call, own, canWait, copyArguments);
    if (!waiting) return this.#proceed(given, body, isAsync);
    const made = waiting.then((): [unknown] => [this.#proceed(given, body, true)]).catch((error) => this.fail(error));
    if (scope) return made.then(([promise]) => promise);
    return new PostponedPromise(made, () => (this.#isAwaitedInTime = isOpen(run)));
  }

  #proceed(given: Args, body: () => unknown, isAsync: boolean): unknown {
    const { call } = this;
    // A scope that throws may have called back, and the entry must wait for that.
    const result = this.#held && isAsync ? (async () => await body())() : body();

    const client = isScalar(result) ? undefined : this.#adoptedInTurn(given, result as object);
    if (!isThenable(result) && !isAsync) {
      this.#held?.close();
      if (!client) return this.#finish(result);
      settleCall(call, "returned");
      return client;
    }
    const promise = this.#promiseOf(result);
    if (!client) return promise;
    // The caller may go on through the client, and never look at the promise.
    if (!(promise instanceof LazyPromise)) promise.catch(() => {});
    return new Proxy(promise, {
      get: (_, key) => {
        const member: unknown = Reflect.get(key in Promise.prototype ? promise : client, key);
        return key in Promise.prototype && key !== "constructor" && typeof member === "function"
          ? (member.bind(promise) as unknown)
          : member;
      },
    });
  }

  fail(error: unknown): never {
    this.#held?.close();
    return abort(this.call, error);
  }

  #adoptedInTurn(given: Args, result: object): object | undefined {
    const rebound = given.map(clientIn).find(Boolean);
    if (rebound) return rebound.another(result);
    const name = this.#sites ? this.#sites.find(({ gives }) => gives)?.gives : this.method.unproved(result).gives;
    return name === undefined ? undefined : this.method.adoptAs(name, result);
  }

  #promiseOf(result: unknown): Promise<unknown> {
    const conclude = async (start: () => unknown): Promise<unknown> => {
      try {
        let value: unknown;
        try {
          value = await start();
        } finally {
          if (this.#held) await this.#held.close();
        }
        return this.#finish(value);
      } catch (error) {
        return this.fail(error);
      }
    };
    if (!isThenable(result) || tagOf(result) === "Promise" || this.#held) return conclude(() => result);
    return new LazyPromise(result, (start) =>
      registry.currentRun.run(undefined, conclude, () => {
        if (this.#isAwaitedInTime) demandUnfailed(this.run);
        else demandOpen(this.run, this.call.effect);
        return start();
      }),
    );
  }

  /** Keeps the sites at which the value has its type, and throws if there is none. */
  #narrow(code: "argument" | "ensures", what: string, value: unknown, typeAt: (site: CallSite) => DataType): void {
    for (const proof of this.#proofs) {
      const untyped = code === "ensures" && proof.untyped ? { names: proof.untyped } : undefined;
      const faults = proof.sites.map((site) => misfit(typeAt(site), value, what, { untyped, isClient: true }));
      proof.sites = proof.sites.filter((_, i) => faults[i] === undefined);
      const why = faults[0] ?? `${what} has no type in the receipt`;
      if (proof.sites.length === 0) throw refusal(code, this.call, why, copyArguments);
    }
  }

  /** What the callback gets of what the scope hands it: what the proof gave it, and no more. */
  #receive(args: Args): Args {
    const [method, sites] = [this.method, this.#sites];
    const adopted = (name: string, value: unknown): unknown =>
      isScalar(value) ? value : method.adoptAs(name, value as object);
    if (!sites) {
      const { hands } = method.unproved(undefined);
      return args.map((arg, i) => (hands && i === 0 ? adopted(hands, arg) : arg));
    }
    const handed = sites.find((site) => site.hands)?.hands ?? [];
    return handed.map((type, i) => {
      if (typeof type === "string") return adopted(type, args[i]);
      const atSite = ({ hands = [] }: CallSite): DataType => (typeof hands[i] === "object" ? hands[i] : type);
      this.#narrow("ensures", `argument ${i + 1} of its callback`, args[i], atSite);
      return copyResult(args[i]);
    });
  }

  #finish(value: unknown): unknown {
    const [call, held] = [this.call, this.#held];
    const fail = (why: string): never => {
      throw refusal("ensures", call, why, copyArguments);
    };
    const isRelayed = held?.returned !== undefined && Object.is(held.returned.value, value);
    if (held && this.method.scope!.isTransaction && !isRelayed) fail("it did not give its callback's result");
    if (!isRelayed) this.#narrow("ensures", "it ran, but its result", value, ({ result }) => result);
    const result = isRelayed ? value : copyResult(value);
    const { ensures } = call.effect.spec;
    if (ensures && !holds(ensures, [result, ...call.args])) fail(`it ran, but the result fails ${String(ensures)}`);
    if (call.passage.keepsResult) call.result = copyResult(result);
    this.#repeatUpdates();
    settleCall(call, "returned");
    return result;
  }
}
