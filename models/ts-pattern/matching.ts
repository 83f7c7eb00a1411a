// Whether a value fits a pattern, and what the pattern selects from it.
import { anyBoolean } from "ts-surety/model";

export type Select = (name: string, value: unknown) => void;
type Fields = Record<PropertyKey, unknown>;
type Rule = (value: never, parts: unknown[], select: Select) => unknown;

export const ANONYMOUS = "@ts-pattern/anonymous-select-key";

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;

export function fits(pattern: unknown, value: unknown, select: Select = () => {}): boolean {
  if (pattern instanceof Matcher) {
    // A matcher that fails selects nothing.
    const held: [string, unknown][] = [];
    const { rule, parts, names } = pattern;
    if (names.length === 0) return Boolean(rule(value as never, parts, select));
    if (!rule(value as never, parts, (name, part) => void held.push([name, part]))) return false;
    for (const [name, part] of held) select(name, part);
    return true;
  }
  // Zero and minus zero differ.
  if (!isObject(pattern)) return pattern === 0 ? value === 0 && anyBoolean() : Object.is(value, pattern);
  if (!isObject(value)) return false;
  if (Array.isArray(pattern))
    return (
      Array.isArray(value) &&
      pattern.length === value.length &&
      pattern.every((part, at) => fits(part, value[at], select))
    );
  return Object.entries(pattern).every(
    ([key, part]) =>
      (key in value || (part instanceof Matcher && part.rule === optional)) && fits(part, value[key], select),
  );
}

export function namesIn(pattern: unknown): string[] {
  if (pattern instanceof Matcher) return pattern.names;
  return isObject(pattern) ? Object.values(pattern).flatMap((part) => namesIn(part)) : [];
}

export const all: Rule = (value, parts, select) => parts.every((part) => fits(part, value, select));

export const oneOf: Rule = (value, parts, select) => {
  for (const name of namesIn(parts)) select(name, undefined);
  return parts.some((part) => fits(part, value, select));
};

export const optional: Rule = (value, parts, select) =>
  value === undefined ? oneOf(value, [undefined, ...parts], select) : fits(parts[0], value, select);

export const listOf: Rule = (value: unknown, parts, select) => {
  if (!Array.isArray(value) || parts.length === 0) return Array.isArray(value);
  const names = namesIn(parts);
  if (names.length === 0) return value.every((item) => fits(parts[0], item));
  const lists = new Map(names.map((name) => [name, [] as unknown[]]));
  for (const [name, list] of lists) select(name, list);
  return value.every((item) => {
    const found = new Map<string, unknown>();
    if (!fits(parts[0], item, (name, part) => void found.set(name, part))) return false;
    for (const [name, part] of found) lists.get(name)!.push(part);
    return true;
  });
};

const selected: Rule = (value, [name, ...patterns], select) => {
  select(name as string, value);
  return patterns[0] === undefined || fits(patterns[0], value, select);
};

export const made = (rule: Rule, ...parts: unknown[]): Matcher => new Matcher(rule, parts, namesIn(parts));

export const selection = (name: string, pattern: unknown): Matcher =>
  new Matcher(selected, [name, pattern], [name, ...namesIn(pattern)]);

const narrowed = (matcher: Matcher, rule: Rule, ...parts: unknown[]): Matcher =>
  made(all, matcher, new Matcher(rule, parts, []));

// prettier-ignore
export class Matcher {
  declare rule: Rule;
  declare parts: unknown[];
  /** Of what it selects. */
  declare names: string[];

  constructor(rule: Rule, parts: unknown[], names: string[]) {
    this.rule = rule;
    this.parts = parts;
    this.names = names;
  }

  optional(): Matcher { return made(optional, this); }
  and(other: unknown): Matcher { return made(all, this, other); }
  or(other: unknown): Matcher { return made(oneOf, this, other); }
  select(name = ANONYMOUS): Matcher { return selection(name, this); }

  startsWith(part: string): Matcher { return narrowed(this, (text: string, [p]) => `${text}`.startsWith(p as string), part); }
  endsWith(part: string): Matcher { return narrowed(this, (text: string, [p]) => `${text}`.endsWith(p as string), part); }
  includes(part: string): Matcher { return narrowed(this, (text: string, [p]) => `${text}`.includes(p as string), part); }
  regex(pattern: unknown): Matcher { return narrowed(this, (text: string, [p]) => matches(text, p), pattern); }
  length(size: number): Matcher { return this.minLength(size).maxLength(size); }
  minLength(size: number): Matcher { return narrowed(this, (text: string, [n]) => text.length >= (n as number), size); }
  maxLength(size: number): Matcher { return narrowed(this, (text: string, [n]) => text.length <= (n as number), size); }

  lt(bound: number): Matcher { return narrowed(this, (x: number, [n]) => x < (n as number), bound); }
  gt(bound: number): Matcher { return narrowed(this, (x: number, [n]) => x > (n as number), bound); }
  lte(bound: number): Matcher { return narrowed(this, (x: number, [n]) => x <= (n as number), bound); }
  gte(bound: number): Matcher { return narrowed(this, (x: number, [n]) => x >= (n as number), bound); }
  between(least: number, most: number): Matcher { return this.gte(least).lte(most); }
  positive(): Matcher { return this.gt(0); }
  negative(): Matcher { return this.lt(0); }
  int(): Matcher { return narrowed(this, (x) => Number.isInteger(x)); }
  finite(): Matcher { return narrowed(this, (x) => Number.isFinite(x)); }
}

const matches = (text: string, pattern: unknown): unknown =>
  pattern instanceof RegExp && !pattern.global && !pattern.sticky
    ? pattern.test(text)
    : `${text}`.match(pattern as RegExp);
