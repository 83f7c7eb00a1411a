// The parsers with nothing inside them.
import { anyBoolean, forget, handOver, primitive, unmodelled } from "ts-surety/model";
import { type Callback, callWithContext, expect, IS_V4, Parser, type Snapshot } from "./parsing.js";

export type Kind = "string" | "number" | "boolean" | "bigint" | "stringbool";

export class Primitive extends Parser {
  declare kind: Kind;
  declare private coerces: boolean;

  constructor(kind: Kind, coerces = false) {
    super();
    this.kind = kind;
    this.coerces = coerces;
  }
  run(value: unknown): unknown {
    const { kind, coerces } = this;
    if (kind === "stringbool") return anyBoolean();
    expect(coerces || typeof value === kind);
    if (kind === "string") return String(value);
    if (kind === "boolean") return Boolean(value);
    if (kind === "bigint") return BigInt(value as bigint);
    const number = Number(value);
    expect(IS_V4 ? Number.isFinite(number) : !Number.isNaN(number));
    return number;
  }
}

export class DateParser extends Parser {
  declare private coerces: boolean;

  constructor(coerces = false) {
    super();
    this.coerces = coerces;
  }
  run(value: unknown): unknown {
    expect(this.coerces || value instanceof Date);
    const date = this.coerces || !IS_V4 ? new Date(value as Date) : (value as Date);
    expect(!Number.isNaN(date.getTime()));
    return date;
  }
  override expose(input: unknown): void {
    if (IS_V4 && !this.coerces) forget(input);
  }
}

export class OneOf extends Parser {
  declare values: unknown[];
  declare private lists: Snapshot[];

  constructor(values: readonly unknown[], lists: Snapshot[] = []) {
    super();
    this.values = [...values];
    this.lists = lists;
  }
  run(value: unknown): unknown {
    for (const list of this.lists) list.expectUnchanged();
    for (const each of this.values)
      if (value === each || (each !== each && value !== value)) return primitive(each === 0 ? value : each);
    return expect(false);
  }
}

export class Anything extends Parser {
  run(value: unknown): unknown {
    return value;
  }
  override expose(input: unknown): void {
    forget(input);
  }
}

export class Transform extends Parser {
  declare private callback: Callback;

  constructor(callback: Callback) {
    super();
    this.callback = callback;
  }
  run(value: unknown): unknown {
    const result = callWithContext(this.callback, value);
    if (!(result instanceof Promise)) return result;
    unmodelled("an asynchronous transform of zod");
    return forget(result);
  }
}

/** A default, or what `catch` falls back on. An object that zod hands to every caller may have become anything. */
export class Fallback extends Parser {
  declare private make: Callback | undefined;
  declare private value: unknown;
  declare private isShared: boolean;

  constructor(value: unknown, isCopied: boolean) {
    super();
    this.make = typeof value === "function" ? (value as Callback) : undefined;
    this.isShared = isObject(value) && !(isCopied && isFlat(value));
    this.value = this.make ? undefined : value;
    if (this.isShared && !(value instanceof Date)) handOver(Object.values(value as object).filter(isObject));
  }
  run(context: unknown): unknown {
    const { value } = this;
    if (this.make) return this.make(context);
    if (!this.isShared && (!isObject(value) || isFlat(value))) return structuredClone(value);
    // Were it returned, the index would take every copied default for the program's own too.
    forget(value);
    return forget();
  }
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

/** Whether zod's shallow copy of it shares nothing with it. An instance is not copied at all. */
const isFlat = (value: object): boolean =>
  (Array.isArray(value) || value.constructor === Object) && !Object.values(value).some(isObject);
