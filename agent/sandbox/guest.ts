// Runs inside QuickJS, beside the program, and so is not trusted either: the host checks every message from here.
import { showDatum, tagOf, toDatum } from "../../runtime/datum.js";
import type { Callback } from "../../runtime/model.js";
import { isThenable } from "../../runtime/values.js";
import { API, type GuestMessage, type GuestProgram, type Reply, type Settlement } from "../protocol.js";
import { awaited, awaitedEach, currentRun, followCallbacks, within } from "./context.js";
import { fire, installGlobals, type Outside } from "./globals.js";
import { decode, encode, orAbsent, type Decoder } from "./wire.js";

let send: (message: GuestMessage) => Reply;
const waiting = new Map<number, (reply: Reply) => void>();
const modules = new Map<string, { exports: Record<string, unknown> }>();
/** Their exports. */
const layers: object[] = [];
let lastId = 0;
let layersLoading = 0;

/** Ends the run, since the proof may rest on there being no error here. Only a layer that is loading can go on. */
function lacks(what: string): never {
  if (layersLoading === 0) send({ type: "lacks", text: what });
  throw new Error(`there is no ${what}`);
}

const shared = Object.prototype as Record<PropertyKey, unknown>;
const originals = Reflect.ownKeys(shared).map((key) => [key, shared[key]] as const);

/** A computed key can write to `Object.prototype`. The proof follows that in the program, but not in the code here. */
function demandUnpolluted(): void {
  if (Reflect.ownKeys(shared).length !== originals.length || originals.some(([key, value]) => shared[key] !== value))
    lacks("way to go on once Object.prototype has been changed");
}

/** Stands for a part of a result that cannot cross, such as a URL. It can be held, and not used. */
const absent: Decoder = ({ name }, _inner, keep) => {
  const use = (): never => lacks(String(name));
  return keep(new Proxy({}, { get: (_, key) => (key === "then" ? undefined : use()), has: use, ownKeys: use }));
};

/** An error gets its class only from a layer. The proof has not read the methods of a namesake in the program. */
function unwrap({ value, error, classes }: Reply): unknown {
  demandUnpolluted();
  if (error === undefined) return decode(value, absent);
  const thrown = decode(error);
  const exported = layers.flatMap((exports) =>
    Object.values(Object.getOwnPropertyDescriptors(exports)).map(({ value }) => value as ErrorConstructor | undefined),
  );
  const errors = exported.filter((each) => typeof each === "function" && each.prototype instanceof Error);
  const [own] = classes?.flatMap((name) => errors.filter((each) => each!.name === name)) ?? [];
  throw own ? Object.setPrototypeOf(thrown, own.prototype) : thrown;
}

function effect(name: string): Callback {
  const call = (...args: unknown[]): unknown => {
    demandUnpolluted();
    const id = ++lastId;
    const reply = send({ type: "call", id, run: currentRun(), effect: name, args: encode(args, orAbsent) });
    if ("value" in reply || "error" in reply) return unwrap(reply);
    return new Promise<Reply>((resolve) => waiting.set(id, resolve)).then(unwrap);
  };
  return Object.assign(call, { effectName: name });
}

/** Of a contract the guest knows just the arguments. */
type Stated = { args: unknown[] };
type Guarantee = Stated | ((...args: unknown[]) => Stated[]);
const stated = (...args: unknown[]): Stated => ({ args });

/** Has the host open a run for each call. `index` says which of the program's nested entries it is. */
function nested(body: Callback, guarantees: Guarantee[], index: number): Callback {
  const isComputed = guarantees.some((each) => typeof each === "function");
  function entry(this: unknown, ...given: unknown[]): unknown {
    const id = ++lastId;
    const made = isComputed ? guarantees.flatMap((each) => (typeof each === "function" ? each(...given) : each)) : [];
    const computed = made.map(({ args }) => args);
    unwrap(send({ type: "enter", id, run: currentRun(), index, args: encode(computed, orAbsent) }));
    const returned = (value: unknown): unknown => (unwrap(send({ type: "leave", id, threw: false })), value);
    const threw = (error: unknown): never => {
      unwrap(send({ type: "leave", id, threw: true }));
      throw error;
    };
    let result: unknown;
    try {
      result = within(id, () => body.apply(this, given));
    } catch (error) {
      threw(error);
    }
    return isThenable(result) ? Promise.resolve(result).then(returned, threw) : returned(result);
  }
  async function asyncEntry(this: unknown, ...given: unknown[]): Promise<unknown> {
    return await entry.apply(this, given);
  }
  const { name, length } = Object.getOwnPropertyDescriptors(body);
  return Object.defineProperties(tagOf(body) === "AsyncFunction" ? asyncEntry : entry, { name, length } as never);
}

function guaranteed(contracts: Guarantee | Stated[], body: Callback, ...rest: unknown[]): Callback {
  const index = rest.at(-1);
  return typeof index === "number" ? nested(body, [contracts].flat(), index) : body;
}

const stacked = new WeakMap<object, Guarantee[]>();

/** Of a stack, only the topmost has the index, and it is applied last. */
function guarantee(...args: (Guarantee | number)[]): Callback {
  const index = typeof args.at(-1) === "number" ? (args.pop() as number) : undefined;
  const decorate = (method: Callback): Callback => {
    const guarantees = [...(args as Guarantee[]), ...(stacked.get(method) ?? [])];
    stacked.set(method, guarantees);
    return index === undefined ? method : nested(method, guarantees, index);
  };
  return (target, context, descriptor) => {
    if (typeof context === "object") return decorate(target as Callback);
    const property = descriptor as PropertyDescriptor;
    return { ...property, value: decorate(property.value as Callback) };
  };
}

/** Stands for claims, which only the host evaluates. */
const inert: Callback = new Proxy(() => {}, { get: () => inert, apply: () => inert });
const INERT = ["acrossRuns", "allOf", "calls", "logged", "returned", "policyFor", "results", "state"];

const api = {
  __esModule: true,
  ...Object.fromEntries(INERT.map((name) => [name, inert])),
  contract: () => stated,
  onlyEffects: stated,
  unconstrained: stated,
  effect,
  guaranteed,
  guarantee,
  SuretyError: class SuretyError extends Error {
    static override [Symbol.hasInstance](value: unknown): boolean {
      return value instanceof Error && value.name === "SuretyError";
    }
  },
};

/** What a script gets after `exports`, `require` and `module`. */
const helpers = {
  awaited,
  awaitedEach,
  lacks,
  power(base: number, exponent: number): number {
    const [left, right] = [-(-base), -(-exponent)];
    return typeof left === "number" && typeof right === "number" ? Math.pow(left, right) : left ** right;
  },
  loadLayer(exports: object, statements: () => void): void {
    layers.push(exports);
    layersLoading++;
    try {
      statements();
    } finally {
      layersLoading--;
    }
  },
};

function load(scripts: GuestProgram["scripts"], name: string): Record<string, unknown> {
  if (!modules.has(name)) {
    const { code, imports } = scripts[name]!;
    const module = { exports: {} };
    const require = (specifier: string): unknown =>
      Object.hasOwn(imports, specifier) ? load(scripts, imports[specifier]!) : lacks(specifier);
    modules.set(name, module);
    new Function("exports", "require", "module", code)(module.exports, require, module, helpers);
  }
  return modules.get(name)!.exports;
}

function crash(error: unknown): void {
  const text = typeof error === "string" || error instanceof Error ? String(error) : showDatum(toDatum(error));
  send({ type: "threw", text });
}

type Channel = (text: string) => string;

export async function start(toHost: Channel, toNode: Channel, text: string): Promise<void> {
  const [rows, { scripts, main, entry }] = JSON.parse(text) as [Outside["rows"], GuestProgram];
  send = (message) => JSON.parse(toHost(JSON.stringify(message))) as Reply;
  const node = (...call: unknown[]): Reply => JSON.parse(toNode(JSON.stringify(call))) as Reply;
  try {
    installGlobals({ rows, node, lacks, demandUnpolluted, crash });
    followCallbacks();
    modules.set(API, { exports: api });
    const run = load(scripts, main)[entry] as Callback;
    send({ type: "loaded" });
    send({ type: "returned", value: encode(await run()) });
  } catch (error) {
    crash(error);
  }
}

export function settle(text: string): void {
  const settlement = JSON.parse(text) as Settlement;
  const resume = waiting.get(settlement.id);
  waiting.delete(settlement.id);
  resume?.(settlement);
}

export const wake = (timer: string): void => fire(Number(timer));
