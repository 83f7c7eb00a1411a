// A logger on standard output is as harmless as the console. The functions among its options are followed.
import { anyBoolean, anyData, anyNumber, anyString, mayRun, mayThrow, standsFor, unmodelled } from "ts-surety/model";

standsFor({ pino: ">=7 <11" });

type Hook = (...args: unknown[]) => unknown;
type Fields = Record<string, unknown>;
type Stream = { write(line: string): void; flush?: Hook; flushSync?: Hook; emit?: Hook };
type Transport = {
  target?: string;
  options?: { destination?: unknown };
  targets?: Transport[];
  pipeline?: unknown;
  worker?: unknown;
};

interface Options {
  transport?: Transport;
  base?: Fields | null;
  timestamp?: unknown;
  mixin?: Hook;
  mixinMergeStrategy?: Hook;
  onChild?: Hook;
  levelComparison?: unknown;
  redact?: { censor?: unknown };
  serializers?: Record<string, Hook>;
  formatters?: { level?: Hook; bindings?: Hook; log?: Hook };
  hooks?: { logMethod?: Hook; streamWrite?: Hook };
  write?: unknown;
}

class StandardOutput {
  write(): void {}
  flush(): void {}
  flushSync(): void {}
  emit(): void {}
}

const isStandard = (place: unknown): boolean => place === undefined || place === 1 || place === 2;

function printsOnly({ target, options, targets, pipeline, worker }: Transport): boolean {
  // A worker's options can load any module.
  if (pipeline || worker) return false;
  if (targets) return targets.every(printsOnly);
  return (target === "pino-pretty" || target === "pino/file") && isStandard(options?.destination);
}

export function destination(to?: number | string | { dest?: unknown; fd?: unknown }): Stream {
  if (!isStandard(typeof to === "object" ? (to.fd ?? to.dest) : to)) unmodelled("a pino logger that writes to a file");
  return new StandardOutput();
}

export function transport(options: Transport): Stream {
  if (!printsOnly(options)) unmodelled("a pino transport, which may send its lines anywhere");
  return new StandardOutput();
}

/** Calls a hook, if there is one, any number of times, and prints what it gives. */
function consult(hook: unknown, ...args: unknown[]): void {
  if (typeof hook === "function") while (anyBoolean()) console.log(hook(...args));
}

class Logger {
  declare private options: Options;
  declare private stream: Stream | undefined;

  constructor(options: Options, stream: Stream | undefined, bindings: unknown) {
    const unfollowed = [options.mixinMergeStrategy, options.onChild, options.redact?.censor];
    if (unfollowed.some((option) => typeof option === "function" || (typeof option === "object" && option)))
      unmodelled("pino's `mixinMergeStrategy`, `onChild` or a `censor` that is not text", unfollowed);
    this.options = options;
    this.stream = stream;
    if (options.timestamp !== anyTime) consult(options.timestamp);
    consult(options.formatters?.level, anyString(), anyNumber());
    this.$serialise(bindings, options.formatters?.bindings);
  }

  get level(): string {
    return anyString();
  }
  set level(_: string) {
    mayThrow();
  }

  child(bindings: Fields, { serializers, formatters, redact }: Options = {}): Logger {
    const { options, stream } = this;
    if (!serializers && !formatters && !redact) return new Logger(options, stream, bindings);
    const own = {
      redact,
      serializers: { ...options.serializers, ...serializers },
      formatters: { ...options.formatters, ...formatters },
    };
    return new Logger({ ...options, ...own }, stream, bindings);
  }
  setBindings(bindings: Fields): void {
    this.$serialise(bindings, this.options.formatters?.bindings);
  }
  bindings(): unknown {
    return anyData();
  }
  isLevelEnabled(): boolean {
    return anyBoolean();
  }
  flush(done?: Hook): void {
    if (done) unmodelled("pino's `flush` with a callback", done);
    this.stream?.flush?.(() => {});
  }

  trace(...values: unknown[]): void {
    this.$log(values);
  }
  debug(...values: unknown[]): void {
    this.$log(values);
  }
  info(...values: unknown[]): void {
    this.$log(values);
  }
  warn(...values: unknown[]): void {
    this.$log(values);
  }
  error(...values: unknown[]): void {
    this.$log(values);
  }
  fatal(...values: unknown[]): void {
    this.$log(values);
    try {
      if (anyBoolean()) this.stream?.flushSync?.();
    } catch {
      // pino ignores it.
    }
  }
  silent(): void {}

  private $log(values: unknown[]): void {
    const logMethod = this.options.hooks?.logMethod;
    if (!logMethod) this.$write(values);
    else if (anyBoolean()) logMethod.call(this, values, (...given: unknown[]) => this.$write(given), anyNumber());
  }

  private $write(values: unknown[]): void {
    const { timestamp, mixin, levelComparison, formatters, hooks } = this.options;
    let fields = typeof values[0] === "object" ? values[0] : {};
    if (mixin && anyBoolean()) fields = Object.assign(mixin(fields, anyNumber(), this) as object, fields);
    if (timestamp !== anyTime) consult(timestamp);
    consult(levelComparison, anyNumber(), anyNumber());
    this.$serialise(fields, formatters?.log);
    // One of them may be the message's.
    for (const serializer of Object.values(this.options.serializers ?? {}))
      if (serializer !== read && typeof values[1] === "object") consult(serializer, values[1]);
    console.log(...values);
    consult(hooks?.streamWrite, anyString());
    if (this.stream && anyBoolean()) this.stream.write(anyString());
  }

  private $serialise(given: unknown, formatter: Hook | undefined): void {
    const fields = (formatter && anyBoolean() ? formatter(given) : given) as Fields | null | undefined;
    for (const [key, serializer] of Object.entries(this.options.serializers ?? {})) {
      if (serializer === read) continue;
      consult(serializer, fields instanceof Error && anyBoolean() ? fields : fields?.[key]);
      consult(serializer, anyData());
    }
    // An error's `cause` is called if it is a function.
    for (const error of [fields, fields?.err]) if (error instanceof Error) mayRun(error.cause);
    console.log(fields);
    mayThrow();
  }
}

export default function pino(first?: Options | Stream | string, second?: Stream | string): Logger {
  if (typeof first === "string" || typeof second === "string") unmodelled("a pino logger that writes to a file");
  const isStream = typeof first === "object" && first.write !== undefined;
  const options = isStream || typeof first !== "object" ? {} : { ...(first as Options) };
  if (options.transport) transport(options.transport);
  const stream = (isStream ? first : second) as Stream | undefined;
  if (typeof stream === "object" && anyBoolean()) stream.emit?.("message", anyData());
  return new Logger(options, typeof stream === "object" ? stream : undefined, options.base);
}

export { pino };

function read(value?: unknown): unknown {
  console.log(value);
  return anyData();
}

const wrap =
  (serializer: Hook): Hook =>
  (value) =>
    serializer(read(value));

export const stdSerializers = {
  err: read,
  errWithCause: read,
  req: read,
  res: read,
  mapHttpRequest: read,
  mapHttpResponse: read,
  wrapErrorSerializer: wrap,
  wrapRequestSerializer: wrap,
  wrapResponseSerializer: wrap,
};

export class stdTimeFunctions {
  static epochTime = anyTime;
  static unixTime = anyTime;
  static nullTime = anyTime;
  static isoTime = anyTime;
}

function anyTime(): string {
  return anyString();
}

export const $Logger = (): Logger => pino();
export { $Logger as $BaseLogger };
