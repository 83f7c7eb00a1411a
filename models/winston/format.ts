// winston's formats. The built-in ones only change the `info` that they are given, and the logger accounts for that.
import { anyString, handOver, unmodelled } from "ts-surety/model";

type Hook = (...args: unknown[]) => unknown;

/** Set once the program adds to a logger something that is not known to be harmless. */
export const added = { mayAct: false };

export class Format {
  /** Does whatever the program's own code in it does, when `values` are logged. */
  run(_values: unknown[]): void {}
  /** It is part of a transport that is added to a logger after that was made. */
  addedLater(_state: typeof added): void {}
}

export function apply(format: Format | undefined, values: unknown[]): void {
  if (format instanceof Format) format.run(values);
  else if (format) unmodelled("a winston format that `winston.format` did not make", format, values);
}

class Combined extends Format {
  declare private parts: Format[];

  constructor(parts: Format[]) {
    super();
    this.parts = parts;
  }
  override run(values: unknown[]): void {
    for (const part of this.parts) apply(part, values);
  }
  override addedLater(state: typeof added): void {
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
  override run(values: unknown[]): void {
    handOver(this.code, values);
  }
  override addedLater(state: typeof added): void {
    state.mayAct = true;
  }
}

/** A template is given a copy of the top level of what is logged. */
class Template extends Custom {
  override run([message, meta]: unknown[]): void {
    handOver(this.code);
    const made = { level: anyString(), timestamp: anyString(), label: anyString(), message };
    if (typeof meta === "object") console.log((this.code as Hook)({ ...made, metadata: { ...meta }, ...meta }));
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
  override run([message]: unknown[]): void {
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
