// The path by which a ready-made contract names an argument, or a part of one: its type, its values and its words.
//
// A path is steps between dots. The first is an argument's position, and may be left out if that is 0. After it, a
// name steps into an object, and `*` into each element of an array. What is missing is `undefined`, unless its step
// ends in `?`: then there is no value.
import { type AnyCallable, type Calls, calls } from "../../index.js";

type Index = `${number | "*"}${"" | "?"}`;

type Field<T, Name extends string> = unknown extends T
  ? unknown
  : T extends readonly unknown[]
    ? Name extends "*"
      ? T[number]
      : Name extends "length"
        ? number
        : never
    : T extends object
      ? Name extends keyof T
        ? T[Name]
        : never
      : never;

type Position<A extends unknown[], Name extends string> = Name extends "*"
  ? A[number]
  : Name extends `${infer N extends number}`
    ? Name extends keyof A
      ? A[Name]
      : number extends A["length"]
        ? A[N]
        : never
    : never;

type Bare<Step extends string> = Step extends `${infer Name}?` ? Name : Step;

type Below<T, Rest extends string> = Rest extends `${infer Step}.${infer More}`
  ? Below<Field<T, Bare<Step>>, More>
  : Field<T, Bare<Rest>>;

/** The type of what `P` names among the arguments `A`. It is `never` if that is nothing. */
export type ValueAt<A extends unknown[], P extends string> = P extends Index
  ? Position<A, Bare<P>>
  : P extends `${infer First extends Index}.${infer Rest}`
    ? Below<Position<A, Bare<First>>, Rest>
    : Below<A[0], P>;

/** `P`, if it names something that can be a `Kind`. Otherwise a text that the compiler shows in its error. */
export type Path<A extends unknown[], P extends string, Kind = unknown> = [ValueAt<A, P>] extends [never]
  ? "a path to an argument of this effect"
  : [ValueAt<A, P> & Kind] extends [never]
    ? "a path to an argument of the type that this contract takes"
    : P;

function stepsOf(path: string): string[] {
  return (/^(?:\*|\d+)\??(?:\.|$)/.test(path) ? path : `0.${path}`).split(".");
}

const nameOf = (step: string): string => (step.endsWith("?") ? step.slice(0, -1) : step);

export const isGiven = (value: unknown): boolean => value !== undefined;

const given = (values: Calls<[unknown]>, step: string): Calls<[unknown]> =>
  step.endsWith("?") ? values.where(isGiven) : values;

/** The flow pass tells parameters apart, and not the elements of a rest parameter. */
const PICKS: ((...args: unknown[]) => unknown)[] = [
  (argument) => argument,
  (_first, second) => second,
  (_first, _second, third) => third,
  (_first, _second, _third, fourth) => fourth,
];

function argumentAt(all: Calls<unknown[]>, name: string): Calls<[unknown]> {
  if (name === "*") return all.flatMap((...args) => args);
  const position = Number(name);
  return all.map(PICKS[position] ?? ((...args) => args[position]));
}

/** A text has no fields: a claim on one of its letters would pass for a bound on it. */
const field =
  (name: string) =>
  (value: unknown): unknown =>
    typeof value === "object" ? (value as Record<string, unknown> | null)?.[name] : undefined;

function below(values: Calls<[unknown]>, name: string): Calls<[unknown]> {
  return name === "*" ? values.flatMap((list) => list as unknown[]) : values.map(field(name));
}

export const callsOf = (effect: AnyCallable): Calls<unknown[]> => calls(effect as never);

/** The values at `path` in a run's calls of `effect`. A `*` at what is no array breaks the claim. */
export function valuesAt(effect: AnyCallable, path: string): Calls<[unknown]> {
  const [first, ...rest] = stepsOf(path);
  const top = given(argumentAt(callsOf(effect), nameOf(first!)), first!);
  return rest.reduce((values, step) => given(below(values, nameOf(step)), step), top);
}

/** An odd name is quoted, so that it can pass neither for another nor for a part of the sentence. */
const wordFor = (name: string): string => (/^(?:\*|[\w$-]+)$/.test(name) ? name : JSON.stringify(name));

/** Such as `argument 2`, `options.mode, if given,` or `each of paths`. */
export function argumentWords(path: string): string {
  const steps = stepsOf(path);
  const [first, ...rest] = steps.map((step) => wordFor(nameOf(step)));
  const isEach = rest.at(-1) === "*";
  const inner = (isEach ? rest.slice(0, -1) : rest).join(".");
  const argument = first === "*" ? "each argument" : `argument ${Number(first) + 1}`;
  const whole = inner === "" ? argument : first === "0" && !/^[\d*]/.test(inner) ? inner : `${inner} of ${argument}`;
  return `${isEach ? "each of " : ""}${whole}${steps.some((step) => step.endsWith("?")) ? ", if given," : ""}`;
}
