// What `z` has.
import { pure } from "ts-surety/model";
import * as checks from "./checks.js";
import { ArrayParser, RecordParser, TupleParser } from "./containers.js";
import { type Callback, callbacksIn, type Parser } from "./parsing.js";
import { Anything, DateParser, OneOf, Primitive, Transform } from "./scalars.js";
import {
  checked,
  enumOf,
  object as objectOf,
  opaque,
  PASSED_THROUGH,
  Schema,
  type Shape,
  traitsOf,
  union,
} from "./schema.js";

export * as coerce from "./coerce.js";
export * as core from "./core.js";
export { configure as config, configure as setErrorMap, ZodError } from "./parsing.js";
export { union };

const of = (parser: Parser, params?: unknown, mayBeAbsent = false): Schema =>
  new Schema(parser, { callbacks: callbacksIn(params), mayBeAbsent });

const coerces = (params: unknown): boolean => Boolean((params as { coerce?: unknown } | undefined)?.coerce);

export const string = (params?: unknown): Schema => of(new Primitive("string", coerces(params)), params);
export const number = (params?: unknown): Schema => of(new Primitive("number", coerces(params)), params);
export const boolean = (params?: unknown): Schema => of(new Primitive("boolean", coerces(params)), params);
export const bigint = (params?: unknown): Schema => of(new Primitive("bigint", coerces(params)), params);
export const date = (params?: unknown): Schema => of(new DateParser(coerces(params)), params);
export const stringbool = (params?: unknown): Schema => of(new Primitive("stringbool"), params);
export const int = (params?: unknown): Schema => number(params).int(params);

export const email = (params?: unknown): Schema => string().email(params);
export const uuid = (params?: unknown): Schema => string().uuid(params);
export const url = (params?: unknown): Schema => string().url(params);
const formatted = (params?: unknown): Schema => checked(string(), checks.UNMODELLED, params);
export { uuid as guid, uuid as uuidv4, uuid as uuidv6, uuid as uuidv7, url as httpUrl };
export {
  formatted as cuid,
  formatted as cuid2,
  formatted as ulid,
  formatted as nanoid,
  formatted as xid,
  formatted as ksuid,
  formatted as emoji,
  formatted as base64,
  formatted as base64url,
  formatted as jwt,
  formatted as ipv4,
  formatted as ipv6,
  formatted as cidrv4,
  formatted as cidrv6,
  formatted as e164,
  formatted as hostname,
  formatted as hex,
};

export class iso {
  static date = formatted;
  static time = formatted;
  static datetime = formatted;
  static duration = formatted;
}

export const any = (): Schema => of(new Anything(), undefined, true);
export const never = (params?: unknown): Schema => of(new OneOf([]), params);
export const literal = (value: unknown, params?: unknown): Schema =>
  of(new OneOf(Array.isArray(value) ? value : [value]), params);
const nothing = (params?: unknown): Schema => of(new OneOf([undefined]), params, true);
const justNull = (params?: unknown): Schema => literal(null, params);
export { any as unknown, nothing as undefined, nothing as void, justNull as null };

/** A numeric enum of TypeScript also maps each number back to its name. */
export function nativeEnum(members: Record<string, unknown>, params?: unknown): Schema {
  if (Array.isArray(members)) return enumOf(members, params);
  const isName = ([key, value]: [string, unknown]): boolean =>
    typeof value === "string" && typeof members[value] === "number" && String(members[value]) === key;
  const values = Object.entries(members).flatMap((entry) => (isName(entry) ? [] : [entry[1]]));
  return enumOf(values, params, members);
}
export { nativeEnum as enum };

export const object = (shape?: Shape, params?: unknown): Schema => objectOf(shape, params);
export const looseObject = (shape: Shape, params?: unknown): Schema => objectOf(shape, params, PASSED_THROUGH);
export { object as strictObject };

export const array = (element: Schema, params?: unknown): Schema =>
  new Schema(new ArrayParser(element), { callbacks: traitsOf([element], params).callbacks, inner: element });

export function tuple(items: Schema[], params?: unknown): Schema {
  const rest = params instanceof Schema ? params : undefined;
  const { callbacks } = traitsOf(rest ? [...items, rest] : items, params);
  return new Schema(new TupleParser(items, rest), { callbacks });
}

export function record(first: Schema, second?: unknown, params?: unknown): Schema {
  const [keys, values] = second instanceof Schema ? [first, second] : [string(), first];
  const hasPlainKeys = keys.parser instanceof Primitive && keys.parser.kind === "string";
  const { callbacks } = traitsOf([keys, values], second instanceof Schema ? params : second);
  return new Schema(new RecordParser(keys, values, hasPlainKeys), { callbacks });
}
export { record as partialRecord };

export const discriminatedUnion = (_key: string, options: Schema[], params?: unknown): Schema => union(options, params);
export const optional = (inner: Schema): Schema => inner.optional();
export const nullable = (inner: Schema): Schema => inner.nullable();
export const nullish = (inner: Schema): Schema => inner.nullish();
export const pipe = (first: Schema, second: Schema): Schema => first.pipe(second);
export const transform = (callback: Callback): Schema =>
  new Schema(new Transform(callback), { callbacks: [callback], fillsIn: true });
export const preprocess = (callback: Callback, schema: Schema): Schema => transform(callback).pipe(schema);
export const custom = (test?: Callback, params?: { when?: unknown }): Schema =>
  test ? any().refine(test, params) : any();
const instanceOf = (_class: unknown, params?: unknown): Schema => of(new Anything(), params);
export { instanceOf as instanceof, opaque as intersection, opaque as lazy, opaque as map, opaque as set };

export const parse = (schema: Schema, input: unknown, params?: unknown): unknown => schema.parse(input, params);
export const safeParse = (schema: Schema, input: unknown, params?: unknown): unknown => schema.safeParse(input, params);

const wording = (_error: unknown, mapper?: unknown): unknown => pure(mapper);
export { wording as flattenError, wording as formatError, wording as prettifyError, wording as treeifyError };

class Never {}
export const NEVER = new Never();

export class ZodIssueCode {
  static custom = "custom";
  static invalid_type = "invalid_type";
  static too_big = "too_big";
  static too_small = "too_small";
}
