// What stands in for an adopted client, and for each object and method in it. Reading is free, since frameworks probe
// whatever they hold. Each call goes through the gate, under the path by which it was reached.
import { tagOf } from "../datum.js";
import { declare, noRun } from "../effect.js";
import { isClass } from "../members.js";
import type { Args, Callback, EffectRecord } from "../model.js";
import { registry, releaseName } from "../registry.js";
import type { AdoptSpec } from "../types.js";
import { isAsyncFunction, isScalar, isThenable } from "../values.js";
import { callMethod, type Method } from "./call.js";
import { below, isPart, overlap } from "./paths.js";

export interface Adoption {
  name: string;
  spec: AdoptSpec;
  /** Whether its scopes hand their callbacks a client. Those that `scope` declares hand them data. */
  handsClient: boolean;
  /** The methods that have been reached, by name. */
  effects: Map<string, EffectRecord>;
}

/** Nest calls these on every provider that has them, as the application starts and stops. */
const LIFECYCLE = /^(?:onModule(?:Init|Destroy)|onApplication(?:Bootstrap|Shutdown)|beforeApplicationShutdown)$/;

/** These, and classes, are left as they are for code outside a run. An entry gets to one only by a looser type. */
const BUILT_IN = /^(?:Array|Date|Map|Set|RegExp|URL|Promise|Uint8Array)$/;

/** The path of an adopted client, or of an object or a method in one, such as `stripe.refunds`. */
export const clientName = (value: unknown): string | undefined => registry.clients.get(value as object)?.name;

/** `holder` is the object that `real` is a property of, and so its `this`. */
export function standIn(adoption: Adoption, name: string, real: object, holder?: object): object {
  const members = new Map<string, { value: unknown; proxy: object }>();
  const effect = typeof real === "function" ? effectFor(adoption, name, real as Callback) : undefined;

  const get = (_: object, key: string | symbol): unknown => {
    if (effect && key === "effectName") return name;
    if (effect && key in Function.prototype) return key === "name" ? name : Reflect.get(Function.prototype, key);
    if (key === "then") return undefined;
    const isInRun = registry.currentRun.getStore() !== undefined;
    if (isInRun && key in Object.prototype) return Reflect.get(Object.prototype, key);
    const value: unknown = Reflect.get(real, key);
    if (isScalar(value) || key in Object.prototype) return value;
    if (!isInRun && (isClass(value) || BUILT_IN.test(tagOf(value)))) return value;
    if (typeof key === "symbol" || !isPart(key)) return undefined;
    if (LIFECYCLE.test(key) && !isInRun) return (value as Callback).bind(real);
    if (members.get(key)?.value !== value) {
      members.set(key, { value, proxy: standIn(adoption, below(name, key), value as object, real) });
    }
    return members.get(key)!.proxy;
  };

  // The target is empty, so that a proxy's invariants never force it to give away a part of the client.
  const proxy = new Proxy(effect ? () => {} : {}, {
    get,
    // Code that was put into the client would run as its effects do.
    set: (_, key, value) => !registry.currentRun.getStore() && isScalar(value) && Reflect.set(real, key, value),
    has: (_, key) => key in real || (key === "effectName" && effect !== undefined),
    getPrototypeOf: () => Object.getPrototypeOf(real) as object | null,
    apply(_, __, args: Args): unknown {
      try {
        return enter(methodOf(adoption, effect!, real as Callback, holder), adoption, args);
      } catch (error) {
        if (effect!.isAsync) return Promise.reject(error);
        throw error;
      }
    },
  });
  registry.clients.set(proxy, { name, real, another: (other) => standIn(adoption, name, other) });
  if (effect) registry.sealed.set(proxy, ["effect", effect]);
  return proxy;
}

function enter(method: Method, { spec }: Adoption, args: Args): unknown {
  const run = registry.currentRun.getStore();
  if (run) return callMethod(method, run, args);
  if (spec.outsideRuns !== "allow") throw noRun(method.effect);
  // The callback may pass its client on to an entry.
  const { hands } = method.unproved(undefined);
  const passed = (arg: unknown): unknown =>
    method.scope && hands && typeof arg === "function" && !isClass(arg)
      ? (client: object, ...rest: Args): unknown =>
          (arg as Callback)(isScalar(client) ? client : method.adoptAs(hands, client), ...rest)
      : (registry.clients.get(arg as object)?.real ?? arg);
  return method.invoke(...args.map(passed));
}

const lists = (adoption: Adoption, paths: readonly string[] | undefined, name: string): boolean =>
  paths?.some((path) => overlap(below(adoption.name, path), name)) ?? false;

const specFor = (adoption: Adoption, name: string): NonNullable<AdoptSpec["effects"]>[string] | undefined =>
  Object.entries(adoption.spec.effects ?? {}).find(([path]) => lists(adoption, [path], name))?.[1];

/** One effect has many objects behind it, such as a client and its transactions, so its body is given the method. */
function invokeThis(this: Callback, ...args: Args): unknown {
  return this(...args);
}

function effectFor(adoption: Adoption, name: string, real: Callback): EffectRecord {
  const known = adoption.effects.get(name);
  if (known) return known;
  // The client holds its own name, and with it those that an earlier evaluation of its layer took.
  if (name === adoption.name || registry.effects.get(name)?.owner === adoption.name) releaseName("effect", name);
  const effect = declare(name, invokeThis, specFor(adoption, name));
  adoption.effects.set(name, effect);
  return Object.assign(effect, { owner: adoption.name, isAsync: isAsyncFunction(real) });
}

function methodOf(adoption: Adoption, effect: EffectRecord, real: Callback, holder: object | undefined): Method {
  const { name } = effect;
  const isTransaction = lists(adoption, adoption.spec.transactions, name);
  const isScope = isTransaction || lists(adoption, adoption.spec.scopes, name);
  const holderName = holder && name.slice(0, name.lastIndexOf("."));
  return {
    effect,
    scope: isScope ? { times: specFor(adoption, name)?.times ?? 1, isTransaction } : undefined,
    invoke: (...args) => Reflect.apply(real, holder, args),
    adoptAs: (as, value) => standIn(adoption, as, value),
    unproved: (result) => ({
      hands: adoption.handsClient ? holderName : undefined,
      gives: holder && result === holder ? holderName : isThenable(result) ? `${name}()` : undefined,
    }),
  };
}
