// The parsers that are made of schemas.
import { anyBoolean, anyData, anyString, either, forget } from "ts-surety/model";
import { attempt, callAnyhow, expect, IS_V4, Parser, type Parsing, Snapshot, ZodError } from "./parsing.js";

type Fields = Record<string, unknown>;

function expectObject(value: unknown): asserts value is Fields {
  expect(typeof value === "object" && value !== null && !Array.isArray(value));
}

abstract class Container extends Parser {
  declare protected parts: Parser[];

  constructor(...parts: Parser[]) {
    super();
    this.parts = parts;
  }
  override expose(input: unknown): void {
    for (const part of this.parts) part.expose(input);
  }
}

/** Its parts have names, so that the whole-program index tells them apart. */
abstract class Wrapper extends Container {
  declare protected inner: Parsing;
  declare protected other: Parser | undefined;

  constructor(inner: Parsing, other?: Parser) {
    super(inner, ...(other ? [other] : []));
    this.inner = inner;
    this.other = other;
  }
}

export class ObjectParser extends Container {
  /** Its shape, and those that it was made from. */
  declare shapes: Snapshot[];
  declare private entries: [string, Parsing][];
  /** Parses the keys that are not in the shape. Without it they are dropped. */
  declare rest: Parsing | undefined;

  constructor(shape: Record<string, Parsing>, rest?: Parsing, sources: Snapshot[] = []) {
    super(...Object.values(shape), ...(rest ? [rest] : []));
    this.shapes = [...sources, new Snapshot(shape)];
    this.entries = Object.entries(shape);
    this.rest = rest;
  }
  run(input: unknown): unknown {
    for (const shape of this.shapes) shape.expectUnchanged();
    expectObject(input);
    const output: Fields = {};
    for (const [key, schema] of this.entries) {
      const given = input[key];
      if (IS_V4 && schema.mayBeAbsent && given === undefined && either()) callAnyhow(schema, given);
      else assign(output, key, schema.run(given));
    }
    if (!this.rest) return output;
    const others: Fields = {};
    for (const key in input)
      if (key !== "__proto__" && !this.entries.some(([known]) => known === key))
        assign(others, key, this.rest.run(input[key]));
    for (const [key] of this.entries) delete others[key];
    // The shape's keys come first, and keep what is known of them.
    return { ...output, ...others, ...output };
  }
}

function assign(output: Fields, key: string, value: unknown): void {
  if (value !== undefined || either()) output[key] = value;
}

export class RecordParser extends Wrapper {
  declare private hasPlainKeys: boolean;

  constructor(keys: Parser, values: Parsing, hasPlainKeys: boolean) {
    super(values, keys);
    this.hasPlainKeys = hasPlainKeys;
  }
  run(input: unknown): unknown {
    expectObject(input);
    const { inner: values, other: keys } = this;
    const output: Fields = {};
    const add = (key: unknown, value: unknown): void => {
      const name = String(keys!.run(key));
      if (name !== "__proto__") assign(output, name, values.run(value));
    };
    if (this.hasPlainKeys) for (const key of Object.keys(input)) add(key, input[key]);
    // Keys may be read as numbers, or come from the schema.
    else while (anyBoolean()) add(anyData(), input[anyString()]);
    return output;
  }
}

export class ArrayParser extends Wrapper {
  run(input: unknown): unknown {
    expect(Array.isArray(input));
    const output = [];
    for (const item of input.slice()) output.push(this.inner.run(item));
    return output;
  }
}

export class TupleParser extends Container {
  declare private items: Parsing[];
  declare private list: Snapshot;
  declare private rest: Parsing | undefined;

  constructor(items: Parsing[], rest?: Parsing) {
    super(...items, ...(rest ? [rest] : []));
    this.items = items;
    this.list = new Snapshot(items);
    this.rest = rest;
  }
  run(input: unknown): unknown {
    const { items, rest } = this;
    this.list.expectUnchanged();
    expect(Array.isArray(input) && (rest || input.length <= items.length));
    if (IS_V4 && input.length < items.length && items.some((item) => item.mayBeAbsent || item.fillsIn)) {
      for (const item of items) callAnyhow(item, input);
      return forget(input);
    }
    const output = items.map((item, index) => item.run(input[index]));
    if (rest) for (const extra of input.slice(items.length)) output.push(rest.run(extra));
    return output;
  }
}

export class Union extends Container {
  declare private list: Snapshot;

  constructor(options: Parser[]) {
    super(...options);
    this.list = new Snapshot(options);
  }
  run(input: unknown): unknown {
    this.list.expectUnchanged();
    for (const option of this.parts as Parsing[]) {
      const passed = attempt(option, input);
      if (!passed) continue;
      // When some are asynchronous, all of them are tried.
      for (const other of this.parts as Parsing[]) callAnyhow(other, input);
      return passed.data;
    }
    return expect(false);
  }
}

export class Pipe extends Wrapper {
  run(input: unknown): unknown {
    return this.other!.run(this.inner.run(input));
  }
}

export class Optional extends Wrapper {
  run(input: unknown): unknown {
    const { inner } = this;
    if (input !== undefined) return inner.run(input);
    if (!IS_V4) return undefined;
    callAnyhow(inner, input);
    return inner.fillsIn ? attempt(inner, input)?.data : undefined;
  }
}

export class Nullable extends Wrapper {
  run(input: unknown): unknown {
    return input === null ? null : this.inner.run(input);
  }
}

/** The default is parsed as an input would be: `default` in version 3, and `prefault` in version 4. */
export class Prefault extends Wrapper {
  run(input: unknown): unknown {
    return this.inner.run(input === undefined ? this.other!.run(undefined) : input);
  }
}

/** The default is not checked. */
export class Default extends Wrapper {
  run(input: unknown): unknown {
    const output = input === undefined ? undefined : this.inner.run(input);
    return output === undefined ? this.other!.run(undefined) : output;
  }
}

export class Catch extends Wrapper {
  run(input: unknown): unknown {
    const passed = attempt(this.inner, input);
    if (passed) return passed.data;
    return this.other!.run({ error: new ZodError(), issues: anyData(), input, value: input });
  }
}

export class Frozen extends Wrapper {
  run(input: unknown): unknown {
    return Object.freeze(this.inner.run(input));
  }
}
