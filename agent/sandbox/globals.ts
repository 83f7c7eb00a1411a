// Runs inside QuickJS, and makes its built-ins what builtins.ts says that they are.
import { tagOf } from "../../runtime/datum.js";
import type { Callback } from "../../runtime/model.js";
import type { Reply } from "../protocol.js";
import type { Operand, Row } from "./builtins.js";
import { bound } from "./context.js";
import { describe, formatted } from "./shown.js";
import { Bytes, decode, define, encode, orAbsent, type Encoder } from "./wire.js";

/** What the guest has of the world outside it. */
export interface Outside {
  /** The built-ins that are Node's, or absent. */
  rows: (Row & { name: string })[];
  /** Calls a function of node.ts. */
  node(name: string, operands: unknown): Reply;
  lacks(name: string): never;
  demandUnpolluted(): void;
  /** Ends the run, as an uncaught error ends a process. */
  crash(error: unknown): void;
}

let outside: Outside;

const isObject = (value: unknown): value is object => Object(value) === value;

/** Whether it is its own encoding. */
const isJson = (value: unknown): boolean =>
  typeof value === "string" || value === null || (Number.isFinite(value) && !Object.is(value, -0));

/** What QuickJS throws for a full stack, or for too long a string. */
const { prototype: INTERNAL_ERROR } = Reflect.get(globalThis, "InternalError") as ErrorConstructor;

function inNode(name: string, operands: unknown[], special?: Encoder): unknown[] {
  outside.demandUnpolluted();
  try {
    const reply = outside.node(name, operands.every(isJson) ? operands : encode(operands, special));
    if ("error" in reply) throw decode(reply.error);
    const results = reply.value as unknown[];
    return results.every(isJson) ? results : (decode(results) as unknown[]);
  } catch (error) {
    // Copying takes room that Node would not need.
    if (Object.prototype.isPrototypeOf.call(INTERNAL_ERROR, error as object))
      outside.lacks(`room for this call of ${name}`);
    throw error;
  }
}

const { isSafeInteger } = Number;
const [{ pow }, { toString }, parse] = [Math, Number.prototype, parseInt];
const ifWhole = (result: number): number | undefined => (isSafeInteger(result) ? result : undefined);

/** Asking Node takes far longer, and these are common in loops. Where nothing is rounded, the engine's answer is the same. */
const EXACT: Record<string, (self: unknown, first: never, second: never) => unknown> = {
  "Math.pow"(_, base: number, exponent: number) {
    if (typeof base === "number" && exponent === 2) return base * base;
    return isSafeInteger(base) && isSafeInteger(exponent) && exponent >= 0 ? ifWhole(pow(base, exponent)) : undefined;
  },
  "Number.prototype.toString": (self, radix?: number) =>
    radix === undefined || isSafeInteger(self) ? toString.call(self, radix) : undefined,
  parseInt: (_, text: string, radix?: number) => ifWhole(parse(text, radix)),
};
EXACT["Number.parseInt"] = EXACT.parseInt!;

export function installGlobals(given: Outside): void {
  outside = given;
  for (const name of ["console", "performance", "crypto"]) define(globalThis, name, {}, false);
  for (const row of outside.rows) {
    const path = row.name.split(".");
    const key = path.pop()!;
    const owner = path.reduce<object>((at, part) => (part === "Buffer" ? Bytes : Reflect.get(at, part)), globalThis);
    if (row.by === "node") define(owner, key, forwarded(key, row), false);
    else Object.defineProperty(owner, key, { get: () => outside.lacks(row.name), configurable: true });
  }
  installDate();
  installTimers();
  installLists();
  installErrors();
  for (const name of ["dispose", "asyncDispose"]) define(Symbol, name, Symbol(`Symbol.${name}`), false);
  // No version of Node has these.
  Reflect.deleteProperty(Set, "groupBy");
  for (const key of ["fileName", "lineNumber", "columnNumber"]) Reflect.deleteProperty(Function.prototype, key);
}

function forwarded(key: string, { name, operands, changes }: Row & { by: "node"; name: string }): Callback {
  const [isMethod, exact] = [name.includes(".prototype."), EXACT[name]];
  const special = operands.includes("shown") ? describe : name === "structuredClone" ? orAbsent : undefined;
  const converted = (value: unknown, kind: Operand): unknown =>
    !isObject(value) ? value : kind === "number" ? +value : kind === "string" ? `${value}` : value;
  return {
    [key](this: unknown, ...args: unknown[]): unknown {
      const known =
        exact && !isObject(args[0]) && !isObject(args[1]) ? exact(this, ...(args as [never, never])) : undefined;
      if (known !== undefined) return known;
      const given = [isMethod ? this : null, ...(special === describe && args.length > 1 ? formatted(args) : args)];
      const ready = given.map((value, index) => converted(value, operands[index] ?? operands.at(-1)!));
      const [result, ...after] = inNode(name, ready, special);
      if (!changes) return result;
      after.forEach((copy, index) => copyBack(ready[index], copy));
      return isObject(result) && result === after[0] ? this : result;
    },
  }[key]!;
}

function copyBack(original: unknown, copy: unknown): void {
  if (original instanceof Uint8Array) original.set(copy as Uint8Array);
  else if (tagOf(original) === "Date") Date.prototype.setTime.call(original, +(copy as Date));
}

/** The constructor reads text and local times, so Node finds the instant. */
function installDate(): void {
  const primitive = (value: unknown): unknown => {
    if (!isObject(value)) return value;
    if (tagOf(value) === "Date") return Date.prototype.getTime.call(value);
    const hook = Reflect.get(value, Symbol.toPrimitive) as Callback | undefined;
    const given = hook ? hook.call(value, "default") : value.valueOf();
    return isObject(given) ? `${value}` : given;
  };
  const instant = (args: unknown[]): unknown[] => {
    const parts = args.length === 1 ? [primitive(args[0])] : args.map((part) => +(part as number));
    return parts.length > 1 || typeof parts[0] === "string" ? inNode("new Date", [null, ...parts]) : parts;
  };
  const same: DateConstructor = new Proxy(Date, {
    apply: (original) => new original().toString(),
    construct: (original, args, target) => Reflect.construct(original, instant(args), target) as Date,
  });
  define(Date.prototype, "constructor", same, false);
  define(globalThis, "Date", same, false);
}

const timers = new Map<number, Callback>();
let lastTimer = 0;

export function fire(id: number): void {
  const task = timers.get(id);
  timers.delete(id);
  task?.();
}

function task(callback: unknown, self: unknown, args: unknown[]): Callback {
  if (typeof callback !== "function") {
    const error = new TypeError('The "callback" argument must be of type function.');
    throw Object.assign(error, { code: "ERR_INVALID_ARG_TYPE" });
  }
  return bound(() => {
    try {
      callback.apply(self, args);
    } catch (error) {
      outside.crash(error);
    }
  });
}

/** Node keeps the time, so they fire in its order. */
function installTimers(): void {
  class Timer {
    readonly #id = ++lastTimer;
    #hasRef = true;

    constructor(callback: unknown, args: unknown[], ms?: number) {
      timers.set(this.#id, task(callback, this, args));
      inNode("start timer", [null, this.#id, ms]);
    }
    static stop(id: unknown): void {
      if (timers.delete(id as number)) inNode("stop timer", [null, id]);
    }
    static idOf = (timer: Timer): number => timer.#id;
    ref = (): this => ((this.#hasRef = true), this);
    unref = (): this => ((this.#hasRef = false), this);
    hasRef = (): boolean => this.#hasRef;
  }
  class Immediate extends Timer {}
  class Timeout extends Timer {
    close(): this {
      Timer.stop(+this);
      return this;
    }
    [Symbol.toPrimitive](): number {
      return Timer.idOf(this);
    }
  }
  Object.assign(globalThis, {
    setTimeout: (callback: unknown, ms: number, ...args: unknown[]) => new Timeout(callback, args, ms * 1),
    setImmediate: (callback: unknown, ...args: unknown[]) => new Immediate(callback, args),
    clearTimeout: (timer: unknown) =>
      Timer.stop(timer instanceof Timeout || typeof timer === "string" ? +timer : timer),
    clearImmediate: (timer: unknown) => Timer.stop(timer instanceof Immediate && Timer.idOf(timer)),
    queueMicrotask: (callback: unknown) => void Promise.resolve().then(task(callback, undefined, [])),
  });
}

function installLists(): void {
  const { join } = Array.prototype;
  const joining = new Set<unknown>();
  /** In Node a list that holds itself adds nothing to its own text. */
  const once = (list: unknown, text: () => string): string => {
    if (joining.has(list)) return "";
    joining.add(list);
    try {
      return text();
    } finally {
      joining.delete(list);
    }
  };
  const methods = {
    join(this: unknown[], separator?: string): string {
      return once(this, () => join.call(this, separator));
    },
    toLocaleString(this: (number | null)[], locales?: string, options?: object): string {
      return once(this, () => Array.from(this, (item) => item?.toLocaleString(locales, options)).join());
    },
  };
  define(Array.prototype, "join", methods.join, false);
  for (const owner of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype) as object])
    define(owner, "toLocaleString", methods.toLocaleString, false);
  define(Bytes.prototype, "slice", Uint8Array.prototype.subarray, false);
}

function installErrors(): void {
  const capture = (target: object): void => define(target, "stack", new Error().stack, false);
  define(Error, "captureStackTrace", capture, false);
  define(Error, "stackTraceLimit", 10);
  for (const key of ["name", "constructor"]) Reflect.deleteProperty(INTERNAL_ERROR, key);
  Object.setPrototypeOf(INTERNAL_ERROR, RangeError.prototype);
}
