// Reads each effect's predicates, and each claim, against one arbitrary call.
import type { DataType } from "../../runtime/data-type.js";
import { readerOf } from "../claims/arbitrary.js";
import type { Claim } from "../claims/claim.js";
import type { Reader } from "../claims/reader.js";
import { getKey } from "../evaluate/language/read.js";
import type { Machine } from "../evaluate/machine.js";
import type { Call, Effect, Gap } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import type { Span } from "../ir/nodes.js";
import { Probe } from "../meaning/probe.js";
import { reachableGaps } from "../search/obstacles.js";
import type { Search } from "../search/search.js";
import { and } from "../smt/logic.js";
import { constant, subterms, type Term, TRUE } from "../smt/term.js";
import type { LintFinding } from "./finding.js";
import { impurityIn } from "./purity.js";

export function unreadable(subject: string, gaps: readonly Gap[], search: Search): LintFinding[] {
  return reachableGaps(gaps, search).map(({ message, span }) => ({
    rule: "unreadable",
    span,
    message: `The prover cannot read ${subject}: ${message}`,
  }));
}

function impure(m: Machine, subject: string, predicate: Value): LintFinding[] {
  const found = impurityIn(m, predicate);
  if (!found) return [];
  const message = `The answer of ${subject} depends on ${found.what}. Use only its arguments and constants.`;
  return [{ rule: "impure", span: found.span, message }];
}

export function lintEffect(m: Machine, effect: Effect, search: Search): LintFinding[] {
  const { name, span, requires, ensures, sets, identifiers } = effect;
  const reader = readerOf(m, [effect]);
  const call = reader.calls[0]!.step;
  const findings: LintFinding[] = [];
  /** When it holds; and always, if it cannot be relied on. */
  const read = (part: string, predicate: Value | undefined, values = call.args): Term => {
    if (!predicate) return TRUE;
    const subject = `the \`${part}\` of ${name}`;
    const { holds, gaps } = reader.apply(predicate, { point: call, values });
    const faults = unreadable(subject, gaps, search);
    findings.push(...(faults.length > 0 ? faults : impure(m, subject, predicate)));
    return faults.length > 0 ? TRUE : holds;
  };
  const never = (formula: Term): boolean => search.thoroughly([formula], 2).is === "unsat";
  const impossible = (message: string): unknown => findings.push({ rule: "impossible", span, message });

  const [allowed, ensured] = [read("requires", requires), read("ensures", ensures, [call.result, ...call.args])];
  read("sets", sets);
  for (const { of } of identifiers) read("identifiers", of);
  if (never(allowed)) impossible(`The \`requires\` of ${name} can never hold, so every call is refused. Correct it.`);
  else if (ensures && never(and(allowed, ensured)))
    impossible(`The \`ensures\` of ${name} can never hold, so no call can succeed. Correct it.`);
  return findings;
}

export function lintClaim(
  m: Machine,
  claim: Claim,
  subjects: Effect[],
  contract: { name: string; span: Span },
  search: Search,
): LintFinding[] {
  const subject = `a predicate of ${contract.name}`;
  const probe = new Probe(m, claim, subjects);
  const faults = unreadable(subject, probe.reader.gaps, search);
  if (faults.length > 0) return faults;
  const unresolved = probe.reader.calls.flatMap(({ step }) =>
    undeclaredNames(probe, step, search).map((place): LintFinding => {
      const { name, span } = step.effect;
      const fix = "Declare it in `identifiers`, with `known`, `exists` or `quiet`.";
      const message = `A contract compares ${place} of ${name} with names, but nothing checks that they name anything. ${fix}`;
      return { rule: "identifiers", span, message };
    }),
  );
  return [...claim.predicates.flatMap((predicate) => impure(m, subject, predicate)), ...unresolved];
}

const termsOf = (value: Value): Term[] => value.flatMap(({ alt }) => (alt.kind === "string" ? [alt.term] : []));

/** The string arguments that the claim compares with constants, and that no identifier is made of. */
function undeclaredNames(probe: Probe, call: Call, search: Search): string[] {
  const { reader } = probe;
  const { identifiers, params } = call.effect;
  const ids = identifiers.flatMap(({ of }) => termsOf(reader.apply(of, { point: call, values: call.args }).value));
  const declared = new Set(subterms(ids));
  const isName = (term: Term): boolean => !declared.has(term) && !!probe.constantsFor(term, search)?.some(Boolean);
  return params.elements.flatMap((type, index) =>
    stringsIn(reader, call, type, call.args[index]!, [])
      .filter(({ value }) => termsOf(value).some(isName))
      .map(({ keys }) => `${keys.length > 0 ? `\`${keys.join(".")}\` of ` : ""}argument ${index + 1}`),
  );
}

/** An identifier is one string that every call has, so lists and optional strings cannot be declared as one. */
function stringsIn(
  reader: Reader,
  call: Call,
  type: DataType,
  value: Value,
  keys: string[],
): { value: Value; keys: string[] }[] {
  if (type.kind === "string") return [{ value, keys }];
  if (type.kind !== "object") return [];
  return type.properties.flatMap(({ name, type, optional }) => {
    if (optional) return [];
    const inner = reader.inspect(call, () => getKey(reader.m, value, constant(name)));
    return stringsIn(reader, call, type, inner, [...keys, name]);
  });
}
