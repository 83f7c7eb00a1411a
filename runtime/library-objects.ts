// Whether an injected object is one that a library model describes. The libraries cannot be imported here, so each is
// known by marks of its own. A logger must also print to the console, since its model says that it does not act.
import { EventEmitter } from "node:events";
import { Stream } from "node:stream";
import { classOf, involvesProxy, sourceOf } from "./members.js";
import { descriptorOf } from "./values.js";

type Marked = Record<string | symbol, unknown>;

const isObject = (value: unknown): value is Marked => Object(value) === value;

/** An instance of just that class, which hides none of the class's methods. */
function isInstanceOf(value: Marked, className: string): boolean {
  const prototype = Object.getPrototypeOf(value) as Marked | null;
  const isMethod = (key: string): boolean => typeof descriptorOf(prototype, key)?.value === "function";
  const isNamed = (level: Marked | null): boolean => level !== null && classOf(level)?.name === className;
  // A subclass may have its parent's name.
  return (
    prototype !== null &&
    isNamed(prototype) &&
    !isNamed(Object.getPrototypeOf(prototype) as Marked | null) &&
    !Object.getOwnPropertyNames(prototype).some((key) => isMethod(key) && Object.hasOwn(value, key))
  );
}

/** The property under a symbol with this description, which a child logger inherits. */
function bySymbol(value: Marked, description: string): unknown {
  for (let holder: Marked | null = value; holder; holder = Object.getPrototypeOf(holder) as Marked | null) {
    const key = Object.getOwnPropertySymbols(holder).find((symbol) => symbol.description === description);
    if (key) return value[key];
  }
  return undefined;
}

const isStandardStream = (stream: unknown): boolean =>
  stream instanceof EventEmitter && isObject(stream) && (stream.fd === 1 || stream.fd === 2);

function isWinstonOnConsole(logger: Marked): boolean {
  const transports = logger instanceof Stream && logger.transports;
  return Array.isArray(transports) && transports.every((each) => isObject(each) && isInstanceOf(each, "Console"));
}

/** `(task, ...args) => new Promise((resolve) => { enqueue(task, resolve, args); })`, under any names. */
const LIMITER = /^\(([\w$]+),\.{3}[\w$]+\)=>newPromise\([\w$,()]+=>\{[\w$]+\(\1,[\w$,.]+\);?\}\)+$/;

function isLimiter(value: unknown): boolean {
  const isFixed = (key: string): boolean => descriptorOf(value, key)?.configurable === false;
  return (
    typeof value === "function" &&
    LIMITER.test(sourceOf(value).replace(/\s/g, "")) &&
    ["activeCount", "pendingCount", "clearQueue"].every(isFixed)
  );
}

const CHECKS: Record<string, (value: Marked) => boolean> = {
  "@nestjs/common Logger": (value) =>
    isInstanceOf(value, "Logger") && ("localInstance" in value || "getInstance" in value),
  "@nestjs/config ConfigService": (value) => isInstanceOf(value, "ConfigService") && "internalConfig" in value,
  "p-limit LimitFunction": isLimiter,
  "p-limit Limit": isLimiter,
  "pino Logger": (value) => isStandardStream(bySymbol(value, "pino.stream")),
  "pino BaseLogger": (value) => isStandardStream(bySymbol(value, "pino.stream")),
  "winston Logger": isWinstonOnConsole,
};

/** `kind` is a package and one of its types, such as `pino Logger`. Any other is a class of that name. */
export function isLibraryObject(kind: string, value: unknown): boolean {
  if (!isObject(value) || involvesProxy(value)) return false;
  return Object.hasOwn(CHECKS, kind) ? CHECKS[kind]!(value) : isInstanceOf(value, kind.split(" ")[1]!);
}
