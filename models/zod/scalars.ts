// The parsers with nothing inside them.
import { anyBoolean, forget, handOver, primitive, unmodelled } from "ts-surety/model";
import { type Callback, callWithContext, expect, IS_V4, Parser } from "./parsing.js";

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

  constructor(values: readonly unknown[]) {
    super();
    this.values = [...values];
  }
  run(value: unknown): unknown {
    for (const each of this.values) if (value === each || (each !== each && value !== value)) return primitive(each);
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
    const isObject = typeof value === "object" && value !== null;
    const inner = isObject ? Object.values(value).filter((each) => typeof each === "object" && each !== null) : [];
    this.make = typeof value === "function" ? (value as Callback) : undefined;
    this.isShared = isObject && (!isCopied || inner.length > 0 || value instanceof Date);
    this.value = this.make || this.isShared ? undefined : structuredClone(value);
    if (this.isShared) handOver(inner);
  }
  run(context: unknown): unknown {
    if (this.make) return this.make(context);
    return this.isShared ? forget() : structuredClone(this.value);
  }
}
