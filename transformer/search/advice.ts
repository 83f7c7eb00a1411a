// For an obligation that is neither proved nor refuted: which value's facts were lost and where, and a guard that
// makes up for it. None of this decides a verdict.
import type { Goal } from "../claims/goals.js";
import type { Violation } from "../claims/occurrences.js";
import { inside, view } from "../evaluate/data/unknown.js";
import type { Loss, Machine } from "../evaluate/machine.js";
import type { Call } from "../evaluate/trace.js";
import type { Value } from "../evaluate/values/types.js";
import { known, rewrite, sole } from "../evaluate/values/value.js";
import type { Entry } from "../ir/program.js";
import { accessOf, argumentAt } from "../ir/spelling.js";
import { LimitExceeded } from "../limit.js";
import { and, any } from "../smt/logic.js";
import { subterms, type Term } from "../smt/term.js";
import { type Guard, guardsOn } from "./guards.js";
import type { Search } from "./search.js";

/** Each is a sentence, if there is one to say. */
export interface Advice {
  loss?: string;
  guard?: string;
}

/** An argument of a call, or a property inside one. */
interface Operand {
  readonly index: number;
  readonly path: readonly string[];
  readonly value: Value;
  readonly terms: readonly Term[];
}

const MAX_DEPTH = 4;
const MAX_OPERANDS = 4;
/** How many guards of one kind are tried on one operand. */
const MAX_TRIES = 24;

function operandsIn(m: Machine, value: Value, index: number, path: readonly string[] = []): Operand[] {
  const alt = sole(value);
  const isRecord = alt?.kind === "data" && alt.shape.kind === "record";
  const object = alt?.kind === "ref" ? m.peek(alt.address) : isRecord ? view(alt) : undefined;
  if (object?.kind === "record" && path.length < MAX_DEPTH)
    return [...object.props].flatMap(([key, inner]) => operandsIn(m, inner, index, [...path, String(key)]));
  const roots: Term[] = [];
  rewrite(value, (term) => (roots.push(term), term));
  return known(value) ? [] : [{ index, path, value, terms: [...subterms(roots)].reverse() }];
}

/** Where a havoc happened. After a branch it is one of several. */
function havocLoss(m: Machine, havoc: Term): Loss | undefined {
  return [...subterms([havoc], (term) => term.sort === "Int" && (term.op === "ite" || m.losses.has(term)))]
    .map((term) => m.losses.get(term))
    .findLast((each) => each?.isHavoc);
}

/** The nearest place where the prover gave up what it knew of the operand. */
function lossOf(m: Machine, { terms }: Operand, call: Call): Loss | undefined {
  const tested = [...subterms([call.path.term])];
  for (const term of terms) {
    const escaped = term.symbol?.name === "during" && m.losses.get(inside("escaped", term.args[0]!));
    if (escaped) return escaped;
    // A havoc is only to blame if the same thing was tested before it.
    const havoc = term.args.find((arg) => havocLoss(m, arg));
    const isEarlier = (other: Term): boolean =>
      other !== term &&
      other.symbol === term.symbol &&
      term.args.every((arg, i) => arg === havoc || arg === other.args[i]);
    if (havoc && tested.some(isEarlier)) return havocLoss(m, havoc);
    const own = m.losses.get(term);
    if (own && !own.isHavoc) return own;
  }
  return undefined;
}

/** A guard that rules the violation out, and that some run which gets to the call can pass. */
function provenGuard(search: Search, formula: Term, call: Call, guards: Guard[][]): Guard | undefined {
  const impossible = (goal: Term): boolean => search.quickly([goal], 1).is === "unsat";
  try {
    return guards
      .flatMap((ofKind) => ofKind.slice(0, MAX_TRIES))
      .find(({ holds }) => impossible(and(formula, holds)) && !impossible(and(call.path.term, holds)));
  } catch (error) {
    if (error instanceof LimitExceeded) return undefined;
    throw error;
  }
}

/** `violations` are all the ways to break the goal, of which one at `call` was left open. */
export function adviceFor(
  m: Machine,
  entry: Entry,
  goal: Goal,
  call: Call,
  violations: Violation[],
  search: Search,
): Advice {
  const formula = any(violations.filter((each) => each.call === call).map((each) => each.formula));
  const terms = subterms([formula, ...search.known([formula], 0)]);
  const operands = call.args
    .flatMap((arg, index) => operandsIn(m, arg, index))
    .filter((operand) => operand.terms.some((term) => term.symbol && term.symbol.role !== "handle" && terms.has(term)))
    .map((operand) => ({ ...operand, loss: lossOf(m, operand, call) }))
    .sort((a, b) => Number(!a.loss) - Number(!b.loss))
    .slice(0, MAX_OPERANDS);

  let guard: Guard | undefined;
  const guarded = operands.find(({ value }) => {
    guard = provenGuard(search, formula, call, guardsOn(value, [...terms], goal.stated?.use.args ?? []));
    return guard;
  });
  const operand = guarded ?? operands[0];
  if (!operand) return {};

  const { index, path, loss } = operand;
  const code = [entry.callee, ...[...m.globals.keys()].map((id) => m.program.global(id).init)];
  const name = call.isIndirect
    ? undefined
    : code.map((each) => argumentAt(each, call.span, path, index)).find((spelled) => spelled);
  const position = `argument ${index + 1} of ${call.effect.name}`;
  const subject = name
    ? `\`${name}\``
    : path.length > 0
      ? `\`${path.map(accessOf).join("")}\` of ${position}`
      : position;
  // A property may not give the same value twice.
  const variable = name !== undefined && /^[\w$]+$/.test(name) ? name : undefined;
  const holding = variable ? "" : `hold ${subject} in a variable \`value\`, pass that, and `;
  return {
    loss: loss && `What was known of ${subject} is lost at ${loss.span.file}:${loss.span.line}, ${loss.why}.`,
    guard:
      guard &&
      `A guard was tried, and settles this call: ${holding}just before it, return or throw unless \`${guard.text(variable ?? "value")}\`.`,
  };
}
