// Building, merging and rewriting values.
//
// Sound because a merge keeps both sides, each under the condition on which it is the real one.
import { and, any, ite, not, or } from "../../smt/logic.js";
import { textOf } from "../../smt/strings.js";
import type { Substitution } from "../../smt/substitute.js";
import { constant, FALSE, isConstant, type Term, TRUE, ZERO } from "../../smt/term.js";
import type { Alt, Closure, Num, Value } from "./types.js";

export type Primitive = undefined | null | boolean | number | string;

export const only = (alt: Alt): Value => [{ guard: TRUE, alt }];

/** The value where no run gets to. */
export const NOTHING: Value = [];
export const UNDEFINED = only({ kind: "undefined" });
export const NULL = only({ kind: "null" });
export const HOLE = only({ kind: "hole" });
export const UNSET = only({ kind: "unset" });
export const BIGINT = only({ kind: "bigint" });

export const boolean = (term: Term): Value => only({ kind: "boolean", term });
export const string = (term: Term): Value => only({ kind: "string", term });
export const number = ({ nan, real }: Num): Value => only({ kind: "number", nan, real });
export const integer = (real: Term): Value => number({ nan: FALSE, real });
export const builtin = (name: string): Value => only({ kind: "builtin", name });

export const numeral = (value: number): Num =>
  Number.isNaN(value) ? { nan: TRUE, real: ZERO } : { nan: FALSE, real: constant(value) };

export function literal(value: Primitive): Value {
  if (value === undefined || value === null) return value === null ? NULL : UNDEFINED;
  if (typeof value === "number") return number(numeral(value));
  return typeof value === "string" ? string(constant(value)) : boolean(constant(value));
}

export function knownNumber({ nan, real }: Num): number | undefined {
  if (nan === TRUE) return NaN;
  return nan === FALSE && isConstant(real) ? (real.value as number) : undefined;
}

/** The alternative, if there is just one. */
export const sole = (value: Value): Alt | undefined => (value.length === 1 ? value[0]!.alt : undefined);

/** The primitive that a value is on every run, boxed because it may be `undefined`. */
export function known(value: Value): { value: Primitive } | undefined {
  const alt = sole(value);
  switch (alt?.kind) {
    case "undefined":
      return { value: undefined };
    case "null":
      return { value: null };
    case "boolean":
    case "string":
      return isConstant(alt.term) ? { value: alt.term.value } : undefined;
    case "number": {
      const exact = knownNumber(alt);
      return exact === undefined ? undefined : { value: exact };
    }
    default:
      return undefined;
  }
}

export function knownText(value: Value): string | undefined {
  const alt = sole(value);
  return alt?.kind === "string" ? textOf(alt.term) : undefined;
}

/** Alternatives with one id become one when values merge. */
export function idOf(alt: Alt): string {
  switch (alt.kind) {
    case "symbol":
      return `symbol ${alt.key.description}`;
    case "regexp":
      return `regexp ${alt.flags}/${alt.source}`;
    case "ref":
      return `ref ${alt.address}`;
    case "builtin":
      return `builtin ${alt.name}`;
    case "inherited":
      return `inherited ${alt.from}`;
    case "ambient":
      return `ambient ${alt.construct}`;
    case "token":
      return `token ${alt.id}`;
    case "field":
      return `field ${alt.global}`;
    case "data":
      return `data ${alt.region} ${alt.handle.id} ${alt.shape.origin}`;
    case "any":
      return `any ${alt.region}`;
    case "closure":
      return `closure ${alt.identity.id} ${alt.fn.span.file} ${alt.fn.span.start}`;
    case "promise":
      return `promise ${alt.identity.id}`;
    case "accessor":
      return `accessor ${alt.get?.identity.id} ${alt.set?.identity.id}`;
    default:
      return alt.kind;
  }
}

export function chooseNumber(test: Term, a: Num, b: Num): Num {
  const real = a.nan === TRUE ? b.real : b.nan === TRUE ? a.real : ite(test, a.real, b.real);
  return { nan: ite(test, a.nan, b.nan), real };
}

/** `a` and `b` have one id. */
function chooseAlt(test: Term, a: Alt, b: Alt): Alt {
  if (a === b) return a;
  if ("term" in a && "term" in b) return { kind: a.kind, term: ite(test, a.term, b.term) };
  if (a.kind === "number" && b.kind === "number") return { kind: "number", ...chooseNumber(test, a, b) };
  if (a.kind === "any" && b.kind === "any") return { ...a, handle: ite(test, a.handle, b.handle) };
  return a;
}

/** The value with these alternatives, whose guards exclude one another. */
export function union(cases: Value): Value {
  const byId = new Map<string, Value[number]>();
  for (const each of cases) {
    if (each.guard === FALSE) continue;
    const id = idOf(each.alt);
    const other = byId.get(id);
    byId.set(
      id,
      other ? { guard: or(other.guard, each.guard), alt: chooseAlt(other.guard, other.alt, each.alt) } : each,
    );
  }
  const merged = [...byId.values()];
  const certain = merged.length === 1 ? merged[0] : merged.find(({ guard }) => guard === TRUE);
  return certain ? only(certain.alt) : merged;
}

/** `a` where `test` holds, and `b` elsewhere. */
export function merge(test: Term, a: Value, b: Value): Value {
  if (a === b || test === TRUE || b.length === 0) return a;
  if (test === FALSE || a.length === 0) return b;
  const unmatched = new Map(b.map((each) => [idOf(each.alt), each]));
  const merged = a.map(({ guard, alt }) => {
    const other = unmatched.get(idOf(alt));
    unmatched.delete(idOf(alt));
    return { guard: ite(test, guard, other?.guard ?? FALSE), alt: other ? chooseAlt(test, alt, other.alt) : alt };
  });
  for (const { guard, alt } of unmatched.values()) merged.push({ guard: and(not(test), guard), alt });
  return merged.length === 1 ? only(merged[0]!.alt) : merged.filter(({ guard }) => guard !== FALSE);
}

/** Replaces each alternative by a value. */
export function flatMap(value: Value, f: (alt: Alt) => Value): Value {
  if (value.length === 1) return f(value[0]!.alt);
  return union(value.flatMap(({ guard, alt }) => f(alt).map((each) => ({ ...each, guard: and(guard, each.guard) }))));
}

/** When `test` holds of the real alternative. */
export function when(value: Value, test: (alt: Alt) => Term | boolean): Term {
  const results = value.map(({ alt }) => test(alt)).map((is) => (typeof is === "boolean" ? constant(is) : is));
  if (results.length > 0 && results.every((result) => result === results[0])) return results[0]!;
  return any(value.map(({ guard }, i) => and(guard, results[i]!)));
}

export const isHole = (value: Value): Term => when(value, (alt) => alt.kind === "hole");

/** For where the alternatives that fail `test` are known not to be the real one. */
export function keep(value: Value, test: (alt: Alt) => boolean): Value {
  return value.every(({ alt }) => test(alt)) ? value : union(value.filter(({ alt }) => test(alt)));
}

export function fillHole(value: Value, filler: Value): Value {
  const holey = value.some(({ alt }) => alt.kind === "hole");
  return holey ? flatMap(value, (alt) => (alt.kind === "hole" ? filler : only(alt))) : value;
}

export function rewriteClosure(closure: Closure, f: Substitution): Closure {
  const env = [...closure.env].map(
    ([id, bound]) => [id, typeof bound === "number" ? bound : rewrite(bound, f)] as const,
  );
  const identity = f(closure.identity);
  const same = identity === closure.identity && env.every(([id, bound]) => bound === closure.env.get(id));
  return same ? closure : { ...closure, identity, env: new Map(env) };
}

function rewriteAlt(alt: Alt, f: Substitution): Alt {
  switch (alt.kind) {
    case "boolean":
    case "string":
      return f(alt.term) === alt.term ? alt : { ...alt, term: f(alt.term) };
    case "number":
      return f(alt.nan) === alt.nan && f(alt.real) === alt.real ? alt : { ...alt, nan: f(alt.nan), real: f(alt.real) };
    case "data":
    case "any":
      return f(alt.handle) === alt.handle ? alt : { ...alt, handle: f(alt.handle) };
    case "closure":
      return rewriteClosure(alt, f);
    case "accessor":
      return { ...alt, get: alt.get && rewriteClosure(alt.get, f), set: alt.set && rewriteClosure(alt.set, f) };
    case "promise": {
      const [value, error] = [rewrite(alt.value, f), rewrite(alt.error, f)];
      const [identity, settles, fulfils, time] = [f(alt.identity), f(alt.settles), f(alt.fulfils), f(alt.time)];
      return { ...alt, identity, settles, fulfils, time, value, error };
    }
    default:
      return alt;
  }
}

/** Applies `f` to every term in a value, without following it into the heap. */
export function rewrite(value: Value, f: Substitution): Value {
  const cases = value.map(({ guard, alt }) => ({
    guard: f(guard),
    alt: f(guard) === FALSE ? alt : rewriteAlt(alt, f),
  }));
  return cases.every(({ guard, alt }, i) => guard === value[i]!.guard && alt === value[i]!.alt) ? value : union(cases);
}
