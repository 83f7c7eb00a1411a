import { anyBoolean, anyData, forget, primitive, unmodelled } from "ts-surety/model";
import { attempt, type Callback, callAnyhow, type Entries, expect, Schema, supplied } from "./schema.js";

type Fields = Record<string, unknown>;

// ---- Schemas with nothing inside. Converting a checked primitive tells the whole-program index that it is no object.

function asPrimitive(value: unknown, type: string): unknown {
  expect(typeof value === type && value === value);
  if (type === "string") return String(value);
  return type === "number" ? Number(value) : type === "boolean" ? Boolean(value) : BigInt(value as bigint);
}

export const string = (message?: unknown): Schema => new Schema(asPrimitive, "string", [message]);
/** Infinity is a number, and NaN is not. */
export const number = (message?: unknown): Schema => new Schema(asPrimitive, "number", [message]);
export const boolean = (message?: unknown): Schema => new Schema(asPrimitive, "boolean", [message]);
export const bigint = (message?: unknown): Schema => new Schema(asPrimitive, "bigint", [message]);
export const any = (): Schema => new Schema((value) => value, undefined, []);

function asDate(value: unknown): unknown {
  expect(value instanceof Date && !Number.isNaN(value.getTime()));
  return value;
}

export const date = (message?: unknown): Schema => new Schema(asDate, undefined, [message]);

function asOption(value: unknown, options: unknown[]): unknown {
  for (const option of options)
    if (value === option || (option !== option && value !== value)) return primitive(option === 0 ? value : option);
  return expect(false);
}

export const picklist = (options: readonly unknown[], message?: unknown): Schema =>
  new Schema(asOption, options, [message], { options: options as unknown[] });

export const literal = (value: unknown, message?: unknown): Schema => picklist([value], message);
export const null_ = (message?: unknown): Schema => literal(null, message);
export const undefined_ = (message?: unknown): Schema => literal(undefined, message);

/** A numeric enum also maps each value back to its name. */
export function enum_(members: Fields, message?: unknown): Schema {
  const isReverse = (key: string, name: unknown): boolean =>
    `${+key}` === key && typeof name === "string" && members[name] === +key;
  const pairs = Object.entries(members).filter(([key, value]) => !isReverse(key, value));
  return picklist(
    pairs.map(([, value]) => value),
    message,
  );
}

function asTested(value: unknown, test: Callback): unknown {
  expect(test(value));
  return value;
}

export const custom = (test: Callback, message?: unknown): Schema => new Schema(asTested, test, [test, message]);

// ---- Wrappers

function orPreset(value: unknown, [inner, preset, absent]: [Schema, unknown, unknown[]]): unknown {
  if (!absent.includes(value)) return inner.run(value);
  const given = preset === undefined ? value : supplied(preset);
  return absent.includes(given) ? given : inner.run(given);
}

const lenient = (inner: Schema, preset: unknown, absent: unknown[], isOptional: boolean): Schema =>
  new Schema(orPreset, [inner, preset, absent], [inner, preset], { isOptional, preset });

export const optional = (inner: Schema, preset?: unknown): Schema => lenient(inner, preset, [undefined], true);
export const exactOptional = (inner: Schema, preset?: unknown): Schema => lenient(inner, preset, [], true);
export const nullish = (inner: Schema, preset?: unknown): Schema => lenient(inner, preset, [undefined, null], true);
export const nullable = (inner: Schema, preset?: unknown): Schema => lenient(inner, preset, [null], false);

function orFallback(value: unknown, [inner, given]: [Schema, unknown]): unknown {
  const passed = attempt(inner, value);
  if (passed) return passed.output;
  return typeof given === "function" ? given(forget(value), anyData()) : given;
}

export const fallback = (inner: Schema, given: unknown): Schema =>
  new Schema(orFallback, [inner, given], [inner, given], { ...traitsOf(inner), fallback: given });

const traitsOf = ({ isOptional, preset, fallback, entries, options }: Schema): object => ({
  ...{ isOptional, preset, fallback },
  ...{ entries, options },
});

function throughAll(input: unknown, steps: Schema[]): unknown {
  let value = input;
  for (const step of steps) value = step.run(value);
  return value;
}

export const pipe = (...steps: Schema[]): Schema => new Schema(throughAll, steps, steps, traitsOf(steps[0]!));

function firstThatPasses(value: unknown, options: Schema[]): unknown {
  for (const option of options) {
    const passed = attempt(option, value);
    if (passed) return passed.output;
  }
  return expect(false);
}

export const union = (options: Schema[], message?: unknown): Schema =>
  new Schema(firstThatPasses, options, [...options, message], { options });

/** An option with issues hides a later one with the same key, and the schemas of the keys run more than once. */
function asVariant(value: unknown, [options, keys]: [Schema[], Schema]): unknown {
  if (keys.callbacks.length > 0) callAnyhow(keys, value);
  for (const option of options) {
    const passed = attempt(option, value);
    if (passed && anyBoolean()) return passed.output;
  }
  return expect(false);
}

export function variant(key: string, options: Schema[], message?: unknown): Schema {
  const keys = union(options.map((option) => option.entries?.[key] ?? option));
  return new Schema(asVariant, [options, keys], [...options, message], { options });
}

// ---- Containers

function asArray(input: unknown, item: Schema): unknown {
  expect(Array.isArray(input));
  const output = [];
  for (const value of input) output.push(item.run(value));
  return output;
}

export const array = (item: Schema, message?: unknown): Schema => new Schema(asArray, item, [item, message]);

function asTuple(input: unknown, items: Schema[]): unknown {
  expect(Array.isArray(input));
  return items.map((item, index) => item.run(input[index]));
}

export const tuple = (items: Schema[], message?: unknown): Schema => new Schema(asTuple, items, [...items, message]);

/** An array counts. */
function expectObject(input: unknown): asserts input is Fields {
  expect(typeof input === "object" && input !== null);
}

const copiedKeys = (input: Fields): string[] =>
  Object.keys(input).filter((key) => key !== "__proto__" && key !== "prototype" && key !== "constructor");

function asRecord(input: unknown, [keys, values]: [Schema, Schema]): unknown {
  expectObject(input);
  const output: Fields = {};
  for (const key of copiedKeys(input)) {
    const value = input[key];
    output[keys.run(key) as string] = values.run(value);
  }
  return output;
}

export const record = (keys: Schema, values: Schema, message?: unknown): Schema =>
  new Schema(asRecord, [keys, values], [keys, values, message]);

function asObject(input: unknown, entries: Entries): Fields {
  expectObject(input);
  const output: Fields = {};
  for (const [key, schema] of Object.entries(entries)) {
    if (key in input) output[key] = schema.run(input[key]);
    else if (schema.isOptional && schema.preset !== undefined) output[key] = schema.run(supplied(schema.preset));
    else if (schema.fallback !== undefined) output[key] = supplied(schema.fallback);
    else expect(schema.isOptional);
  }
  return output;
}

function asStrictObject(input: Fields, entries: Entries): Fields {
  const output = asObject(input, entries);
  for (const key in input) expect(Object.hasOwn(entries, key));
  return output;
}

function asLooseObject(input: Fields, entries: Entries): Fields {
  const output = asObject(input, entries);
  const others: Fields = {};
  for (const key of copiedKeys(input)) if (!Object.hasOwn(entries, key)) others[key] = input[key];
  for (const key of Object.keys(entries)) delete others[key];
  // The entries' keys come first, and keep what is known of them.
  return { ...output, ...others, ...output };
}

const shaped = (rule: Schema["rule"], entries: Entries, ...inside: unknown[]): Schema =>
  new Schema(rule, entries, [...Object.values(entries), ...inside], { entries });

export const object = (entries: Entries, message?: unknown): Schema => shaped(asObject, entries, message);
export const strictObject = (entries: Entries, message?: unknown): Schema => shaped(asStrictObject, entries, message);
export const looseObject = (entries: Entries, message?: unknown): Schema => shaped(asLooseObject, entries, message);

function reshaped(schema: Schema, pairs: [string, Schema][]): unknown {
  if (schema.rule === throughAll || schema.rule === orFallback)
    return unmodelled("changing the keys of a valibot object that has a pipe or a fallback");
  return shaped(schema.rule, Object.fromEntries(pairs), schema);
}

export function pick(schema: Schema, keys: string[]): unknown {
  return reshaped(
    schema,
    keys.map((key) => [key, schema.entries![key]!]),
  );
}

export function omit(schema: Schema, keys: string[]): unknown {
  return reshaped(
    schema,
    Object.entries(schema.entries!).filter(([key]) => !keys.includes(key)),
  );
}

export function partial(schema: Schema, keys?: string[]): unknown {
  const relaxed = (key: string, entry: Schema): Schema => (!keys || keys.includes(key) ? optional(entry) : entry);
  return reshaped(
    schema,
    Object.entries(schema.entries!).map(([key, entry]) => [key, relaxed(key, entry)]),
  );
}

export { any as unknown, custom as check, enum_ as enum, null_ as null, undefined_ as undefined };
