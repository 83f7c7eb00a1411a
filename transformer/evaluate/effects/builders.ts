// What the builders of `ts-surety` share: reading their arguments, and registering names.
import { constant } from "../../smt/term.js";
import { load } from "../data/memory.js";
import { getKey } from "../language/read.js";
import type { Machine } from "../machine.js";
import type { Effect } from "../trace.js";
import { knownItems } from "../values/lists.js";
import type { Value } from "../values/types.js";
import { known, knownText, sole } from "../values/value.js";
import { meaningOf, type Spec } from "./claims.js";

/** Ends the evaluation of a builder that was given something other than what it takes. */
export class Misuse extends Error {}

/** What is wrong with a call of `name`, and the way out. */
export const misuseOf = (name: string, { message }: Misuse): [string, string] => [
  `\`${name}\` needs ${message} here.`,
  "Give it one that can be worked out at build time.",
];

export function need<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new Misuse(what);
  return value;
}

export const anEffect = (value: Value): Effect =>
  need(meaningOf(value, "effect"), "an effect, or a method of an adopted client,");

export const given = (value: Value): Value | undefined => (sole(value)?.kind === "undefined" ? undefined : value);
export const option = (m: Machine, spec: Value, name: string): Value | undefined =>
  given(spec) && given(getKey(m, spec, constant(name)));

export function itemsOf(m: Machine, value: Value | undefined): readonly Value[] {
  const alt = value && sole(value);
  const object = alt?.kind === "ref" ? load(m, alt) : undefined;
  return value ? need(object?.kind === "list" ? knownItems(object.list) : undefined, "a constant array") : [];
}

export const malformed = (m: Machine, what: string, fix: string): Value => m.refuse(what, fix, "malformed");

/** A name must come from a trusted layer, and from only one place. */
export function register(m: Machine, kind: string, nameValue: Value, trusted: boolean): string {
  const name = need(knownText(nameValue), "a constant name");
  const other = m.declared.get(`${kind} ${name}`);
  if (!trusted) {
    malformed(
      m,
      `The ${kind} "${name}" is declared outside the trusted layers.`,
      "Move it to a file that the plugin's `trusted` option covers.",
    );
  } else if (other && (other.file !== m.span.file || other.start !== m.span.start)) {
    malformed(
      m,
      `Two ${kind}s are named "${name}": one at ${other.file}:${other.line}, one at ${m.span.file}:${m.span.line}.`,
      "Rename one.",
    );
  } else m.declared.set(`${kind} ${name}`, m.span);
  return name;
}

export function orMalformed(m: Machine, name: string, build: () => Value): Value {
  try {
    return build();
  } catch (error) {
    if (!(error instanceof Misuse)) throw error;
    return malformed(m, ...misuseOf(name, error));
  }
}

export function entriesOf(m: Machine, value: Value | undefined, what: string): [string, Value][] {
  const alt = value && sole(value);
  const record = alt?.kind === "ref" ? load(m, alt) : undefined;
  const props = value ? need(record?.kind === "record" ? record.props : undefined, `constant \`${what}\``) : [];
  return [...props].map(([key, each]) => [String(key), each]);
}

function identifiersOf(m: Machine, spec: Value | undefined): Effect["identifiers"] {
  return entriesOf(m, spec, "identifiers").map(([word, each]) => {
    const quiet = option(m, each, "quiet");
    const resolves = quiet ? "quiet" : option(m, each, "known") ? "known" : "exists";
    return { word, of: need(option(m, each, "of"), "an `of` function"), resolves, quiet: quiet && knownText(quiet) };
  });
}

export function specOf(m: Machine, spec: Value): Spec {
  const [requires, ensures, sets, benign, identifiers] = ["requires", "ensures", "sets", "benign", "identifiers"].map(
    (key) => option(m, spec, key),
  );
  const isBenign = benign !== undefined && known(benign)?.value === true;
  return { requires, ensures, sets, benign: isBenign, identifiers: identifiersOf(m, identifiers) };
}
