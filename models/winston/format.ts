// winston's formats. The built-in ones only change the `info` that they are given, and the logger accounts for that.
import { anyBoolean, anyString, handOver, ifCode, unmodelled } from "ts-surety/model";

type Hook = (...args: unknown[]) => unknown;

/** Set once the program adds to a logger something that is not known to be harmless. */
export const added = { mayAct: false };

function suspect(): void {
  added.mayAct = true;
}

/** An object that the program made itself has no `addedLater`, or only an inherited one. */
export const distrust = (part: unknown): void => ifCode(part, suspect);

/** All that goes into one line of the log. */
export interface Line {
  message: unknown;
  rest: unknown[];
  defaultMeta: unknown;
  /** What each `child` was given. */
  bindings: unknown[];
}

export class Format {
  /** Does whatever the program's own code in it does, when `line` is logged. */
  run(_line: Line): void {}
  /** It is part of a transport that is added to a logger after that was made. */
  addedLater(_state: typeof added): void {}
}

export function apply(format: Format | undefined, line: Line): void {
  if (format instanceof Format) format.run(line);
  else if (format) unmodelled("a winston format that `winston.format` did not make", format, line);
}

class Combined extends Format {
  declare private parts: Format[];

  constructor(parts: Format[]) {
    super();
    this.parts = parts;
  }
  override run(line: Line): void {
    for (const part of this.parts) apply(part, line);
  }
  override addedLater(state: typeof added): void {
    distrust(this.parts);
    for (const part of this.parts) part.addedLater(state);
  }
}

/** A function of the program, which may do anything with what is logged. */
class Custom extends Format {
  declare protected code: unknown;

  constructor(code: unknown) {
    super();
    this.code = code;
  }
  override run(line: Line): void {
    handOver(this.code, line);
  }
  override addedLater(state: typeof added): void {
    state.mayAct = true;
  }
}

/** The functions in an injected logger, whose parts in it are not known. */
export class Hooks extends Custom {
  override run(): void {
    for (const hook of this.code as Hook[]) handOver(hook);
  }
}

const fieldsOf = (value: unknown): object => (typeof value === "object" ? { ...value } : {});

/** A template is given a copy of the top level of what is logged. */
class Template extends Custom {
  override run({ message, rest, defaultMeta, bindings }: Line): void {
    handOver(this.code);
    const own = { ...fieldsOf(message), ...fieldsOf(rest[1]), ...fieldsOf(rest[0]) };
    const defaults = fieldsOf(defaultMeta);
    const fields = {};
    for (const each of bindings) Object.assign(fields, fieldsOf(each));
    Object.assign(fields, defaults, own, anyBoolean() ? defaults : {});
    const made = { timestamp: anyString(), label: anyString(), message, metadata: fields };
    console.log((this.code as Hook)({ ...made, ...fields, level: anyString() }));
  }
}

export default function format(transform: Hook): (options?: unknown) => Format {
  return (options) => new Custom([transform, options]);
}

export const combine = (...parts: Format[]): Format => new Combined(parts);
export const printf = (template: Hook): Format => new Template(template);

export const timestamp = (options?: { format?: unknown }): Format =>
  typeof options?.format === "function" ? new Template(options.format) : new Format();

export const json = (options?: { replacer?: unknown }): Format =>
  options?.replacer ? new Custom(options.replacer) : new Format();

/** It moves the properties of an object that is logged alone. */
class Metadata extends Format {
  override run({ message }: Line): void {
    handOver(message);
  }
}

export const metadata = (): Format => new Metadata();

const builtIn = (): Format => new Format();

export {
  builtIn as align,
  builtIn as cli,
  builtIn as colorize,
  builtIn as errors,
  builtIn as label,
  builtIn as logstash,
  builtIn as ms,
  builtIn as padLevels,
  builtIn as prettyPrint,
  builtIn as simple,
  builtIn as splat,
  builtIn as uncolorize,
};
