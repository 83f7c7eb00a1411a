// One class stands for all of zod's schemas. Its parser says what kind it is, and the types say which methods it has.
import { handOver, installed, primitive, unmodelled } from "ts-surety/model";
import * as checks from "./checks.js";
import * as containers from "./containers.js";
import {
  type Callback,
  callbacksIn,
  callWithContext,
  IS_V4,
  mayWait,
  Opaque,
  type Outcome,
  outcomeOf,
  Parser,
  type Parsing,
  Snapshot,
} from "./parsing.js";
import { Anything, Fallback, OneOf, Transform } from "./scalars.js";

export type Shape = Record<string, Schema>;
type Mask = Record<string, unknown>;
type Traits = Partial<
  Pick<Schema, "checks" | "callbacks" | "fillsIn" | "mayBeAbsent" | "shape" | "inner" | "options" | "enum">
>;

export class Schema extends Parser implements Parsing {
  declare parser: Parser;
  declare checks: checks.Check[];
  declare callbacks: Callback[];
  declare fillsIn: boolean;
  declare mayBeAbsent: boolean;
  declare inner: Schema | undefined;
  declare element: Schema | undefined;
  declare shape: Shape | undefined;
  declare options: unknown[] | undefined;
  declare enum: Mask | undefined;

  constructor(parser: Parser, traits: Traits = {}) {
    super();
    this.parser = parser;
    this.checks = traits.checks ?? [];
    this.callbacks = traits.callbacks ?? [];
    this.fillsIn = traits.fillsIn ?? false;
    this.mayBeAbsent = traits.mayBeAbsent ?? false;
    this.inner = this.element = traits.inner;
    this.shape = traits.shape;
    this.options = traits.options;
    this.enum = traits.enum;
  }

  run(input: unknown): unknown {
    let value = this.parser.run(input);
    for (const check of this.checks) value = check(value as never) ?? value;
    return value;
  }
  override expose(input: unknown): void {
    this.parser.expose(input);
  }

  safeParse(input: unknown, params?: unknown): Outcome {
    return outcomeOf(params ? checked(this, checks.UNMODELLED, params) : this, input);
  }
  parse(input: unknown, params?: unknown): unknown {
    const { success, data, error } = this.safeParse(input, params);
    if (!success) throw error;
    return data;
  }
  async safeParseAsync(input: unknown, params?: unknown): Promise<unknown> {
    if (mayWait(this)) await undefined;
    return this.safeParse(input, params);
  }
  async parseAsync(input: unknown, params?: unknown): Promise<unknown> {
    if (mayWait(this)) await undefined;
    return this.parse(input, params);
  }

  // ---- Any schema

  refine(test: Callback, params?: { when?: unknown }): Schema {
    const check = checks.holds((value) => test(value));
    return checked(this, params?.when ? checks.doubtful(check) : check, params, test);
  }
  superRefine(callback: Callback, params?: { when?: unknown }): Schema {
    const check: checks.Check = (value) => void callWithContext(callback, value);
    return checked(this, params?.when ? checks.doubtful(check) : check, params, callback);
  }
  transform(callback: Callback): Schema {
    return this.pipe(new Schema(new Transform(callback), { callbacks: [callback] }));
  }
  pipe(next: Schema): Schema {
    const traits = {
      ...traitsOf([this, next]),
      fillsIn: this.fillsIn || this.mayBeAbsent,
      mayBeAbsent: next.mayBeAbsent,
    };
    return new Schema(new containers.Pipe(this, next), traits);
  }
  optional(): Schema {
    return new Schema(new containers.Optional(this), { ...traitsOf([this]), mayBeAbsent: true, inner: this });
  }
  nullable(): Schema {
    return new Schema(new containers.Nullable(this), { ...traitsOf([this]), inner: this });
  }
  nullish(): Schema {
    return this.nullable().optional();
  }
  default(value: unknown): Schema {
    if (!IS_V4) return this.prefault(value);
    if (installed("4.0.0 - 4.0.16")) handOver(value);
    return filled(new containers.Default(this, new Fallback(value, installed(">=4.0.17"))), this, value);
  }
  prefault(value: unknown): Schema {
    return filled(new containers.Prefault(this, new Fallback(value, !IS_V4 || installed(">=4.0.17"))), this, value);
  }
  catch(value: unknown): Schema {
    handOver(value);
    const schema = filled(new containers.Catch(this, new Fallback(value, false)), this, value);
    schema.mayBeAbsent = this.mayBeAbsent;
    return schema;
  }
  readonly(): Schema {
    return new Schema(new containers.Frozen(this), traitsOf([this]));
  }
  array(): Schema {
    return new Schema(new containers.ArrayParser(this), { callbacks: this.callbacks, inner: this });
  }
  or(other: Schema): Schema {
    return union([this, other]);
  }
  and(other: Schema): Schema {
    return opaque(this, other);
  }
  unwrap(): Schema {
    return (
      this.inner ??
      new Schema(new Anything(), { checks: [() => void unmodelled("`unwrap` of this kind of zod schema")] })
    );
  }
  describe(): Schema {
    return this;
  }
  brand(): Schema {
    return this;
  }
  meta(data?: unknown): unknown {
    const kept = handOver(data);
    // The index has heard of the data, and must not take the schema for it.
    return data === undefined ? primitive(kept) : this;
  }

  // ---- Numbers, strings and arrays

  min(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.atLeast(bound), params);
  }
  gte(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.atLeast(bound), params);
  }
  max(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.atMost(bound), params);
  }
  lte(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.atMost(bound), params);
  }
  gt(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.above(bound), params);
  }
  lt(bound: unknown, params?: unknown): Schema {
    return checked(this, checks.below(bound), params);
  }
  length(size: number, params?: unknown): Schema {
    return this.min(size, params).max(size, params);
  }
  nonempty(params?: unknown): Schema {
    return this.min(1, params);
  }
  positive(params?: unknown): Schema {
    return this.gt(0, params);
  }
  nonnegative(params?: unknown): Schema {
    return this.min(0, params);
  }
  negative(params?: unknown): Schema {
    return this.lt(0, params);
  }
  nonpositive(params?: unknown): Schema {
    return this.max(0, params);
  }
  int(params?: unknown): Schema {
    return checked(this, checks.WHOLE, params);
  }
  finite(params?: unknown): Schema {
    return checked(this, checks.FINITE, params);
  }
  safe(params?: unknown): Schema {
    return checked(this, checks.FINITE, params);
  }
  uuid(params?: unknown): Schema {
    return checked(this, checks.UUID, params);
  }
  email(params?: unknown): Schema {
    return checked(this, checks.email(params), params);
  }
  url(params?: unknown): Schema {
    return checked(this, checks.URL_TEXT, params);
  }
  multipleOf(_step: unknown, params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  datetime(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  date(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  time(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  ip(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  cuid(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  cuid2(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  ulid(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  nanoid(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  base64(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  jwt(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  lowercase(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  uppercase(params?: unknown): Schema {
    return checked(this, checks.UNMODELLED, params);
  }
  regex(pattern: RegExp, params?: unknown): Schema {
    return checked(this, checks.matching(pattern), params);
  }
  startsWith(part: string, params?: unknown): Schema {
    return checked(this, checks.startingWith(part), params);
  }
  endsWith(part: string, params?: unknown): Schema {
    return checked(this, checks.endingWith(part), params);
  }
  includes(part: string, params?: unknown): Schema {
    return checked(this, checks.including(part), params);
  }
  trim(): Schema {
    return checked(this, (value: string) => `${value}`.trim());
  }
  toLowerCase(): Schema {
    return checked(this, (value: string) => `${value}`.toLowerCase());
  }
  toUpperCase(): Schema {
    return checked(this, (value: string) => `${value}`.toUpperCase());
  }

  // ---- Objects and enums

  extend(more: Shape): Schema {
    return reshaped(this, { ...this.shape, ...more }, restOf(this), [new Snapshot(more)]);
  }
  safeExtend(more: Shape): Schema {
    return this.extend(more);
  }
  merge(other: Schema): Schema {
    const both = new Schema(other.parser, { checks: [...this.checks, ...other.checks], ...traitsOf([this, other]) });
    return reshaped(both, { ...this.shape, ...other.shape }, restOf(other), shapesOf(this));
  }
  pick(mask: Mask): Schema {
    return remapped(this, (key, schema) => (mask[key] ? schema : undefined));
  }
  omit(mask: Mask): Schema {
    return remapped(this, (key, schema) => (mask[key] ? undefined : schema));
  }
  partial(mask?: Mask): Schema {
    return remapped(this, (key, schema) => (!mask || mask[key] ? schema.optional() : schema));
  }
  /** Version 3 takes the `optional` off, and with it whatever was checked around that. */
  required(mask?: Mask): Schema {
    return remapped(this, (key, schema) => {
      if (mask && !mask[key]) return schema;
      const isWrapped = !IS_V4 && schema.parser instanceof containers.Optional && schema.checks.length === 0;
      return isWrapped ? schema.inner : schema;
    });
  }
  /** In version 3, a `catchall` still comes first. */
  strip(): Schema {
    const rest = restOf(this);
    return reshaped(this, this.shape!, !IS_V4 && rest !== PASSED_THROUGH ? rest : null);
  }
  strict(): Schema {
    return this.strip();
  }
  passthrough(): Schema {
    return this.catchall((IS_V4 ? undefined : restOf(this)) ?? PASSED_THROUGH);
  }
  loose(): Schema {
    return this.passthrough();
  }
  catchall(rest: Schema): Schema {
    return reshaped(this, this.shape!, rest);
  }
  keyof(): Schema {
    return enumOf(Object.keys(this.shape!));
  }
  extract(values: unknown[]): Schema {
    return enumOf(values.map((value) => this.enum![value as string]));
  }
  exclude(values: unknown[]): Schema {
    return enumOf(Object.keys(this.enum!).flatMap((key) => (values.includes(key) ? [] : [this.enum![key]])));
  }
}

export const PASSED_THROUGH = new Schema(new Anything());

export function traitsOf(parts: Schema[], params?: unknown): Traits {
  const callbacks = callbacksIn(params);
  for (const part of parts) callbacks.push(...part.callbacks);
  return {
    callbacks,
    fillsIn: parts.some((part) => part.fillsIn),
    mayBeAbsent: parts.some((part) => part.mayBeAbsent),
  };
}

export function checked(schema: Schema, check: checks.Check, params?: unknown, ...callbacks: Callback[]): Schema {
  const { fillsIn, mayBeAbsent, shape, inner, options } = schema;
  return new Schema(schema.parser, {
    ...{ fillsIn, mayBeAbsent, shape, inner, options, enum: schema.enum },
    // `when` may switch a check off. A refinement sees to that itself.
    checks: [...schema.checks, (params as Mask | undefined)?.when && !callbacks[0] ? checks.UNMODELLED : check],
    callbacks: [...schema.callbacks, ...callbacksIn(params), ...callbacks],
  });
}

function filled(parser: Parser, inner: Schema, value: unknown): Schema {
  const callbacks = typeof value === "function" ? [...inner.callbacks, value as Callback] : inner.callbacks;
  return new Schema(parser, { callbacks, fillsIn: true, inner });
}

export const opaque = (...parts: unknown[]): Schema =>
  new Schema(new Opaque(...parts), { callbacks: [() => {}], fillsIn: true, mayBeAbsent: true });

export const union = (options: Schema[], params?: unknown): Schema =>
  new Schema(new containers.Union(options), { ...traitsOf(options, params), options });

/** Version 4 copies what it is given. */
export function enumOf(values: unknown[], params?: unknown, names?: Mask): Schema {
  const options = values.slice();
  const byName = names ? { ...names } : Object.fromEntries(options.map((value) => [value, value]));
  // The index need not hear that the schema holds the program's list, which then stays a constant wherever that goes.
  const lists = IS_V4 ? [] : [new Snapshot(primitive(names ?? values)), new Snapshot(options)];
  return new Schema(new OneOf(options, lists), { callbacks: callbacksIn(params), options, enum: byName });
}

export function object(shape: Shape = {}, params?: unknown, rest?: Schema, sources?: Snapshot[]): Schema {
  const { callbacks } = traitsOf([...Object.values(shape), ...(rest ? [rest] : [])], params);
  return new Schema(new containers.ObjectParser(shape, rest, sources), { callbacks, shape });
}

const restOf = ({ parser }: Schema): Schema | undefined =>
  (parser as containers.ObjectParser).rest as Schema | undefined;

const shapesOf = ({ parser }: Schema): Snapshot[] => (parser as containers.ObjectParser).shapes;

/** Whether the old object's refinements still apply depends on the version. `null` drops other keys. */
function reshaped(
  old: Schema,
  shape: Shape,
  rest: Schema | null | undefined = restOf(old),
  sources: Snapshot[] = [],
): Schema {
  const { parser, callbacks } = object(shape, undefined, rest ?? undefined, [...shapesOf(old), ...sources]);
  return new Schema(parser, {
    shape,
    checks: old.checks.map(checks.doubtful),
    callbacks: [...new Set([...callbacks, ...old.callbacks])],
  });
}

function remapped(old: Schema, change: (key: string, schema: Schema) => Schema | undefined): Schema {
  const shape: Shape = {};
  for (const [key, schema] of Object.entries(old.shape!)) {
    const changed = change(key, schema);
    if (changed) shape[key] = changed;
  }
  return reshaped(old, shape);
}
