// `ts-surety/contracts`: contracts for any effect, imported tool or method of an adopted client. It has no effects.
//
// Nothing is known here of what an effect requires, so each contract also demands a plain value of the right kind.
import {
  allOf,
  type AnyCallable,
  type Callable,
  type Calls,
  type Claim,
  type Contract,
  contract,
  type Effect,
  type Key,
} from "../index.js";
import { isAddress, isAddressAt } from "./internal/addresses.js";
import { argumentWords, callsOf, isGiven, type Path, type ValueAt, valuesAt } from "./internal/argument.js";
import { isName, isPath, isWithin } from "./internal/paths.js";
import { isAt, isUrl } from "./internal/urls.js";

export { isName };

/** A contract on the values at a path, which must be able to be a `Kind`. */
type OnArgument<Kind, Rest extends unknown[]> = <A extends unknown[], P extends string>(
  effect: Callable<A, unknown>,
  path: Path<A, P, Kind>,
  ...rest: Rest
) => Contract;

type Primitive = Key | null | undefined;

const nameOf = (effect: AnyCallable): string => (effect as Effect<[], unknown>).effectName;

const inEach = (effect: AnyCallable, path: string, words: string): string =>
  `In every call of ${nameOf(effect)}, ${argumentWords(path)} is ${words}`;

/** Texts are quoted, so that none can pass for a part of the sentence. */
const anyOf = (values: readonly Primitive[]): string =>
  values.map((value) => (typeof value === "string" ? JSON.stringify(value) : `${value}`)).join(" or ") || "nothing";

/** Whether a value is a plain path at or below `folder`. Both are absolute, or both are relative. */
export function isUnder(path: unknown, folder: string): path is string {
  if (typeof path !== "string" || folder === "") return false;
  const top = folder.startsWith("/") ? "" : "/";
  // Some systems read `.. ` or `..;` as `..`.
  return isPath(top + path) && !(top + path).includes("/..") && isWithin(top + path, top + folder);
}

/** Whether a value is a plain HTTP(S) URL, with no user, whose host and port are just `domain`. */
export function isUrlOn(url: unknown, domain: string): url is string {
  return isUrl(url) && (isAt(url, `https://${domain}`) || isAt(url, `http://${domain}`));
}

/** Whether a value is one bare lower-case email address at just `domain`. */
export function isEmailOn(address: unknown, domain: string): address is string {
  return isAddress(address) && isAddressAt(address, domain);
}

/** At most `n` calls in a run. */
export const atMost = contract(
  "contracts.atMost",
  (effect: AnyCallable, n: number) => callsOf(effect).count().atMost(n),
  { says: (effect, n) => `Calls ${nameOf(effect)} at most ${n === 1 ? "once" : `${n} times`}` },
);

/** The argument is one of these primitives. */
export const oneOf: <A extends unknown[], P extends string>(
  effect: Callable<A, unknown>,
  path: Path<A, P, Key | null>,
  values: readonly NoInfer<(ValueAt<A, P> & Primitive) | undefined>[],
) => Contract = contract(
  "contracts.oneOf",
  (effect: AnyCallable, path: string, values: readonly Primitive[]) =>
    valuesAt(effect, path).every((value) => values.includes(value as Primitive)),
  { says: (effect, path, values) => inEach(effect, path, anyOf(values)) },
);

/** The argument is a number from `low` to `high`. */
export const between: OnArgument<number, [low: number, high: number]> = contract(
  "contracts.between",
  (effect: AnyCallable, path: string, low: number, high: number) =>
    valuesAt(effect, path).every((value) => typeof value === "number" && value >= low && value <= high),
  { says: (effect, path, low, high) => inEach(effect, path, `a number from ${low} to ${high}`) },
);

/** The argument is a path that `isUnder` one of these folders. Only its text is judged: a link may lead elsewhere. */
export const under: OnArgument<string, [folders: readonly string[]]> = contract(
  "contracts.under",
  (effect: AnyCallable, path: string, folders: readonly string[]) =>
    valuesAt(effect, path).every((value) => folders.some((folder) => isUnder(value, folder))),
  { says: (effect, path, folders) => inEach(effect, path, `under ${anyOf(folders)}, links aside`) },
);

/** The argument is a URL that `isUrlOn` one of these domains. Subdomains are not included. */
export const urlOn: OnArgument<string, [domains: readonly string[]]> = contract(
  "contracts.urlOn",
  (effect: AnyCallable, path: string, domains: readonly string[]) =>
    valuesAt(effect, path).every((value) => domains.some((domain) => isUrlOn(value, domain))),
  { says: (effect, path, domains) => inEach(effect, path, `a URL on ${anyOf(domains)}`) },
);

/** The argument is an address that `isEmailOn` one of these domains. Subdomains are not included. */
export const emailOn: OnArgument<string, [domains: readonly string[]]> = contract(
  "contracts.emailOn",
  (effect: AnyCallable, path: string, domains: readonly string[]) =>
    valuesAt(effect, path).every((value) => domains.some((domain) => isEmailOn(value, domain))),
  { says: (effect, path, domains) => inEach(effect, path, `an email address on ${anyOf(domains)}`) },
);

/** The argument is a string, a number or a boolean, and has no value twice in a run. */
export const distinct: OnArgument<Key, []> = contract(
  "contracts.distinct",
  (effect: AnyCallable, path: string) => {
    const values = valuesAt(effect, path);
    // A monitor sees copies, so no two objects would ever be the same.
    return allOf(
      values.every((value) => typeof value === "string" || typeof value === "number" || typeof value === "boolean"),
      values.distinct((value) => value as Key),
    );
  },
  { says: (effect, path) => inEach(effect, path, "a value not used there before in this run") },
);

/** The argument is a number that is not negative, and its sum over a run is at most `n`. */
export const sumAtMost: OnArgument<number, [n: number]> = contract(
  "contracts.sumAtMost",
  (effect: AnyCallable, path: string, n: number) => {
    const values = valuesAt(effect, path);
    // A negative amount would make room for a larger one, even if its call failed.
    return allOf(
      values.every((value) => typeof value === "number" && value >= 0),
      values.sum((value) => value as number).atMost(n),
    );
  },
  { says: (effect, path, n) => inEach(effect, path, `0 or more, and these sum to at most ${n}`) },
);

/** Each call starts after some call of `earlier` has succeeded, whatever that gave. */
export const onlyAfter = contract(
  "contracts.onlyAfter",
  (effect: AnyCallable, earlier: AnyCallable) => callsOf(effect).after(earlier as never),
  { says: (effect, earlier) => `Calls ${nameOf(effect)} only after a call of ${nameOf(earlier)} has returned` },
);

/** Nothing flows into what is missing, so a path that names nothing must not do. */
function flowAt(effect: AnyCallable, path: string, claim: (values: Calls<[unknown]>) => Claim): Claim {
  const values = valuesAt(effect, path);
  return allOf(values.every(isGiven), claim(values));
}

/** The argument is not computed from what `source` returned. It may be chosen by it. */
export const notDerivedFrom: OnArgument<unknown, [source: AnyCallable]> = contract(
  "contracts.notDerivedFrom",
  (effect: AnyCallable, path: string, source: AnyCallable) =>
    flowAt(effect, path, (values) => values.notDerivedFrom(source)),
  {
    says: (effect, path, source) =>
      inEach(effect, path, `not computed from what ${nameOf(source)} returned, though it may be chosen by that`),
  },
);

/** Neither the argument, nor which calls are made, depends on what `source` returned. */
export const independentOf: OnArgument<unknown, [source: AnyCallable]> = contract(
  "contracts.independentOf",
  (effect: AnyCallable, path: string, source: AnyCallable) =>
    flowAt(effect, path, (values) => values.independentOf(source)),
  { says: (effect, path, source) => inEach(effect, path, `the same whatever ${nameOf(source)} returned`) },
);
