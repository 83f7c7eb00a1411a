// A logger whose transports are all the console is as harmless as that. winston writes to an object that is logged alone.
import { anyBoolean, anyData, anyString, mayThrow, standsFor, unmodelled } from "ts-surety/model";
import { added, apply, distrust, type Format, Hooks, type Line } from "./format.js";
import { Console } from "./transports.js";

// prettier-ignore
standsFor({ winston: "^3" }, { pure: ["addColors"], harmless: [
  "Container", "DailyRotateFile", "File", "Http", "Logger", "Stream", "Transport", "exitOnError", "level", "loggers",
  "profile", "query", "startTimer", "version",
] });

export * as format from "./format.js";
export * as transports from "./transports.js";

interface Options {
  format?: Format;
  transports?: Console | Console[];
  defaultMeta?: unknown;
  exceptionHandlers?: unknown;
  rejectionHandlers?: unknown;
}

function isCrash(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const { exception, rejection } = value as Record<string, unknown>;
  return Boolean(exception || rejection);
}

function write(logger: Logger, message: unknown, rest: unknown[]): void {
  const { format, transports, defaultMeta, bindings } = logger;
  if (added.mayAct) unmodelled("a winston logger, since the program may add a transport that acts");
  if (logger.handlesCrashes && [message, defaultMeta, ...rest, ...bindings].some(isCrash))
    unmodelled("a line that winston may pass to its `exceptionHandlers` or `rejectionHandlers`");
  if (typeof message === "object" && rest.length === 0) Object.assign(message ?? {}, anyData());
  console.log(message, defaultMeta, ...bindings, ...rest);
  const line: Line = { message, rest, defaultMeta, bindings };
  apply(format, line);
  for (const transport of transports) {
    if (transport instanceof Console && transport.constructor === Console && !transport.replacement)
      apply(transport.format, line);
    else unmodelled("a winston transport other than the console");
  }
  mayThrow();
}

function listen(): never {
  added.mayAct = true;
  return unmodelled("a winston logger that is changed during a run") as never;
}

class Logger {
  declare format: Format | undefined;
  declare transports: Console[];
  declare defaultMeta: unknown;
  declare bindings: unknown[];
  declare handlesCrashes: boolean;

  constructor(
    format: Format | undefined,
    transports: Console[],
    defaultMeta: unknown,
    handlesCrashes: boolean,
    bindings: unknown[] = [],
  ) {
    this.format = format;
    this.transports = transports;
    this.defaultMeta = defaultMeta;
    this.handlesCrashes = handlesCrashes;
    this.bindings = bindings;
  }

  get level(): string {
    return anyString();
  }
  set level(_: string) {}
  get silent(): boolean {
    return anyBoolean();
  }
  set silent(_: boolean) {}

  child(meta: unknown): Logger {
    return new Logger(this.format, this.transports, this.defaultMeta, this.handlesCrashes, [...this.bindings, meta]);
  }
  isLevelEnabled(): boolean {
    return anyBoolean();
  }
  isDebugEnabled(): boolean {
    return anyBoolean();
  }

  /** Another package's transport is code that is not read, so it may change the state that it is handed. */
  add(transport: Console): this {
    distrust(transport);
    transport.addedLater(added);
    return unmodelled("a winston logger that is changed during a run") as this;
  }
  configure(): void {
    added.mayAct = true;
  }
  /** A logger is a stream, so its lines also go to whatever listens to it. */
  pipe(): never {
    return listen();
  }
  on(): never {
    return listen();
  }
  once(): never {
    return listen();
  }
  addListener(): never {
    return listen();
  }

  log(level: unknown, message?: unknown, ...rest: unknown[]): this {
    write(this, typeof level === "object" ? level : message, rest);
    return this;
  }
  error(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  warn(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  info(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  http(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  verbose(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  debug(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
  silly(message?: unknown, ...rest: unknown[]): this {
    write(this, message, rest);
    return this;
  }
}

export const createLogger = ({
  format,
  transports = [],
  defaultMeta,
  exceptionHandlers,
  rejectionHandlers,
}: Options = {}): Logger =>
  new Logger(
    format,
    [transports].flat(),
    defaultMeta,
    exceptionHandlers !== undefined || rejectionHandlers !== undefined,
  );

const shared = createLogger();

export const add = (transport: Console): unknown => shared.add(transport);
export function clear(): Logger {
  unmodelled("a winston logger that is changed during a run");
  return shared;
}
export { clear as remove };
export const configure = (): void => shared.configure();
export const child = (meta: unknown): Logger => shared.child(meta);
export const log = (level: unknown, message?: unknown, ...rest: unknown[]): unknown =>
  shared.log(level, message, ...rest);
export const info = (message?: unknown, ...rest: unknown[]): unknown => shared.info(message, ...rest);
export { info as error, info as warn, info as http, info as verbose, info as debug, info as silly };

export class config {
  static npm = { levels: { error: 0, warn: 1, info: 2, http: 3, verbose: 4, debug: 5, silly: 6 }, colors: anyData() };
}

export const $Logger = (...hooks: unknown[]): Logger => createLogger({ format: new Hooks(hooks) });
