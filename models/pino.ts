// A logger on standard output is as harmless as the console. The functions among its options are followed.
import {
  anyBoolean,
  anyData,
  anyNumber,
  anyString,
  forget,
  handOver,
  mayRun,
  mayThrow,
  standsFor,
  unmodelled,
} from "ts-surety/model";

standsFor({ pino: ">=7 <11" });

type Hook = (...args: unknown[]) => unknown;
type Fields = Record<string, unknown>;
type Stream = {
  write(line: string): void;
  flush?: Hook;
  flushSync?: Hook;
  emit?: Hook;
  writable?: unknown;
  _writableState?: unknown;
};
type Transport = {
  target?: string;
  options?: { destination?: unknown };
  targets?: Transport[];
  pipeline?: unknown;
  worker?: unknown;
};

interface Options {
  transport?: Transport;
  errorKey?: string;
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
  /** The functions in an injected logger, whose parts in it are not known. */
  $hooks?: unknown[];
}

class StandardOutput {
  get writable(): boolean {
    return true;
  }
  write(): void {}
  flush(): void {}
  flushSync(): void {}
  emit(): void {}
}

const isStandard = (place: unknown): boolean => place === undefined || place === 1 || place === 2;

/** The options of a transport that say how it prints. Others, such as `fd`, may say where. */
// prettier-ignore
const STYLES = [
  "append", "colorize", "colorizeObjects", "crlf", "customColors", "customLevels", "destination",
  "errorLikeObjectKeys", "errorProps", "hideObject", "ignore", "include", "levelFirst", "levelKey", "levelLabel",
  "messageFormat", "messageKey", "minLength", "minimumLevel", "mkdir", "singleLine", "sync", "timestampKey",
  "translateTime", "useOnlyCustomProps",
];

function printsOnly({ target, options, targets, pipeline, worker }: Transport): boolean {
  // A worker's options can load any module.
  if (pipeline || worker) return false;
  if (targets) return targets.every(printsOnly);
  if (target !== "pino-pretty" && target !== "pino/file") return false;
  return isStandard(options?.destination) && Object.keys(options ?? {}).every((key) => STYLES.includes(key));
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
      formatters: {
        level: formatters?.level || options.formatters?.level,
        bindings: formatters?.bindings,
        log: formatters?.log || options.formatters?.log,
      },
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
    const { timestamp, mixin, levelComparison, formatters, serializers, hooks, errorKey = "err" } = this.options;
    let fields = typeof values[0] === "object" ? values[0] : {};
    askForDetails(fields);
    if (fields instanceof Error) fields = { [errorKey]: fields };
    if (mixin && anyBoolean()) fields = Object.assign(mixin(fields, anyNumber(), this) as object, fields);
    if (timestamp !== anyTime) consult(timestamp);
    consult(levelComparison, anyNumber(), anyNumber());
    this.$serialise(fields, formatters?.log);
    if (formatters?.log || serializers?.req || serializers?.res) this.$serialiseHttp(values[0] as Fields);
    // One of them may be the message's.
    for (const serializer of Object.values(serializers ?? {}))
      if (serializer !== read && typeof values[1] === "object") consult(serializer, values[1]);
    console.log(...values);
    consult(hooks?.streamWrite, anyString());
    if (this.stream && anyBoolean()) this.stream.write(anyString());
  }

  /** pino wraps what it takes for a request or a response. */
  private $serialiseHttp(raw: Fields | undefined): void {
    if (typeof raw !== "object" || !(raw?.socket || raw?.setHeader)) return;
    const summary = { raw, headers: raw.headers, query: raw.query, params: raw.params };
    this.$serialise({ req: summary, res: summary }, this.options.formatters?.log);
  }

  private $serialise(given: unknown, formatter: Hook | undefined): void {
    const { errorKey = "err", $hooks = [] } = this.options;
    for (const hook of $hooks) handOver(hook);
    const fields = (formatter && anyBoolean() ? formatter(given) : given) as Fields | null | undefined;
    for (const [key, serializer] of Object.entries(this.options.serializers ?? {})) {
      const value = fields?.[key === "err" && anyBoolean() ? errorKey : key];
      if (serializer === read) askForDetails(value);
      else {
        consult(serializer, value);
        consult(serializer, anyData());
      }
    }
    for (const error of [fields?.err, fields?.[errorKey]]) if (error instanceof Error) askForDetails(error);
    console.log(fields);
    mayThrow();
  }
}

const isWritable = (stream: Stream): boolean => Boolean(stream.writable || stream._writableState);

export default function pino(first?: Options | Stream | string, second?: Stream | string): Logger {
  if (typeof first === "string" || typeof second === "string") unmodelled("a pino logger that writes to a file");
  const isStream = typeof first === "object" && first.write !== undefined && isWritable(first as Stream);
  const options = isStream || typeof first !== "object" ? {} : { ...(first as Options) };
  if (options.transport) transport(options.transport);
  const stream = (isStream ? first : second) as Stream | undefined;
  if (typeof stream === "object" && anyBoolean()) stream.emit?.("message", anyData());
  return new Logger(options, typeof stream === "object" ? stream : undefined, options.base);
}

export { pino };

/** The methods that pino calls on what it takes for an error, a request or a response. */
function askForDetails(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const { cause, id, getHeaders } = value as Fields;
  for (const method of [cause, id, getHeaders]) mayRun(method, value);
}

/** What a standard serializer gives shares objects with its argument. */
function read(value?: unknown): unknown {
  askForDetails(value);
  console.log(value);
  return forget(value);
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

export const $Logger = (...hooks: unknown[]): Logger => pino({ $hooks: hooks });
export { $Logger as $BaseLogger };
