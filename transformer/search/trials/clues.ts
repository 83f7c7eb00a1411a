// What the runs so far have shown: how each expression has come out, and what each input was compared with.
import { IN_PREDICATE } from "../../evaluate/effects/predicates.js";
import { type Machine, WHILE_LOADING } from "../../evaluate/machine.js";
import type { Alt, Value } from "../../evaluate/values/types.js";
import { known, knownText } from "../../evaluate/values/value.js";
import type { Expr } from "../../ir/nodes.js";
import type { Inputs, Pick, Place, Places } from "./recipe.js";

const MAX_ORIGINS = 6;
/** How often in one run an expression is looked into, and how much of a collection. */
const MAX_LOOKS = 4;
const MAX_MEMBERS = 3;
const [NULLISH, TRUTHY, FALSY, JUMPS] = [1, 2, 4, 8];
const COMPARISONS = new Set(["===", "==", "<", "<=", ">", ">="]);

/** That something made from the input at `place` met `other`, by the operator or method `how`. */
export interface Clue extends Where {
  readonly place: Place;
  readonly how: string;
  readonly own?: unknown;
  readonly other?: unknown;
  /** The argument of the latest call that `other` was. */
  readonly argument?: number;
  /** If it was looked up in a collection: all the places that it was made from. */
  readonly keyParts?: readonly Place[];
}

interface Where {
  readonly at: Seen;
  readonly isOfEnsures: boolean;
}

interface Seen {
  /** A bit for each way in which it has come out. */
  outcomes: number;
  /** For a comparison of numbers: the order of size of the least difference. */
  nearest: number;
  run: number;
  looks: number;
  last: Value;
}

function outcomeOf(value: Value): number {
  const alt = value[0]?.alt;
  if (alt?.kind === "undefined" || alt?.kind === "null") return NULLISH;
  if (alt?.kind === "boolean" || alt?.kind === "string") return alt.term.value ? TRUTHY : FALSY;
  return !alt ? JUMPS : alt.kind === "number" && (alt.real.value === 0 || alt.nan.value) ? FALSY : TRUTHY;
}

function operandsOf(expr: Expr): Expr[] {
  if (expr.kind === "binary") return [expr.left, expr.right];
  if (expr.kind === "unary" || expr.kind === "step") return [expr.operand];
  if (expr.kind === "get") return [expr.object, expr.key];
  if (expr.kind === "template") return expr.parts;
  if (expr.kind === "take") return [expr.iterable];
  const items = expr.kind === "array" ? expr.items : "args" in expr ? expr.args : [];
  const inner = items.flatMap((item) => (item.kind === "hole" ? [] : item.kind === "spread" ? item.value : item));
  return expr.kind === "invoke" ? [expr.object, ...inner] : inner;
}

export class Clues {
  /** The constants that have been met. */
  readonly words = new Set<string>();
  readonly numbers = new Set<number>();
  /** Of the latest run: what it found, the places that it read, and whether anything came out in a new way. */
  private found: Clue[] = [];
  read = new Set<Place>();
  isNovel = false;
  breadth = 0;
  bound: Pick | undefined;
  private readonly seen = new Map<Expr, Seen>();
  private run = 0;
  private isChecking = false;

  constructor(private readonly places: Places) {}

  watcher(inputs: Inputs): (m: Machine, expr: Expr, value: Value) => void {
    [this.found, this.read, this.isNovel, this.breadth] = [[], new Set(), false, 0];
    [this.run, this.isChecking, this.bound] = [this.run + 1, false, undefined];
    return (m, expr, value) => {
      if (expr.kind === "literal" && expr.value === undefined) return;
      let seen = this.seen.get(expr);
      if (!seen) this.seen.set(expr, (seen = this.first(expr)));
      const outcomes = seen.outcomes | outcomeOf(value);
      this.isNovel ||= outcomes !== seen.outcomes;
      [seen.outcomes, seen.last] = [outcomes, value];
      if (expr.kind === "binary" && COMPARISONS.has(expr.operator)) this.measure(seen, expr.left, expr.right);
      if (seen.run !== this.run)
        [seen.run, seen.looks, this.breadth] = [this.run, 0, this.breadth + Number(!this.isChecking)];
      // A test that fails in an `ensures` ends the run.
      const hasFailed = m.effectsForbidden === IN_PREDICATE && !this.isChecking && outcomeOf(value) === FALSY;
      const most =
        hasFailed && expr.kind === "binary" && expr.operator === "<=" && known(this.valueOf(expr.right))?.value;
      if (typeof most === "number") this.bound = { value: most, argument: inputs.argumentThatIs(most) };
      if (seen.looks++ < (hasFailed ? 50 : MAX_LOOKS))
        this.look(m, expr, value[0]?.alt ?? { kind: "undefined" }, inputs);
    };
  }

  /** What is evaluated from here on is the claim's. */
  hasRun(): void {
    this.isChecking = true;
  }

  /** Those of tests that have only gone one way, and the others. The latest come first. */
  ofRun(): [Clue[], Clue[]] {
    const found = this.found.filter(({ isOfEnsures }) => !isOfEnsures).reverse();
    const isOneWay = ({ at }: Clue): boolean => [TRUTHY, FALSY, NULLISH].includes(at.outcomes & ~JUMPS || TRUTHY);
    return [found.filter(isOneWay), found.filter((clue) => !isOneWay(clue))];
  }

  /** Those of the test at which an `ensures` failed. A result that can follow an argument comes first. */
  ofEnsures(): Clue[] {
    const found = this.found.filter(({ isOfEnsures, how }) => isOfEnsures && how !== "call" && how !== "every");
    const last = found
      .slice(-MAX_ORIGINS)
      .filter(({ at }) => at === found.at(-1)!.at)
      .reverse();
    return last.sort((a, b) => Number(b.argument !== undefined) - Number(a.argument !== undefined));
  }

  private first(expr: Expr): Seen {
    if (expr.kind === "literal" && typeof expr.value === "number") this.numbers.add(expr.value);
    return { outcomes: 0, nearest: Infinity, run: 0, looks: 0, last: [] };
  }

  private valueOf(expr: Expr): Value {
    return this.seen.get(expr)?.last ?? [];
  }

  private measure(seen: Seen, left: Expr, right: Expr): void {
    const [a, b] = [known(this.valueOf(left))?.value, known(this.valueOf(right))?.value];
    if (typeof a !== "number" || typeof b !== "number") return;
    const distance = Math.ceil(Math.log2(1 + Math.abs(a - b) / (1 + Math.min(Math.abs(a), Math.abs(b)))));
    if (!(distance < seen.nearest)) return;
    [seen.nearest, this.isNovel] = [distance, true];
  }

  private look(m: Machine, expr: Expr, result: Alt, inputs: Inputs): void {
    const { origins } = inputs;
    for (const place of origins.get(result) ?? []) this.read.add(place);
    const operands = operandsOf(expr).map((operand) => this.valueOf(operand));
    if (operands.length === 0) return;
    const from = operands.map((operand) => (operand[0] && origins.get(operand[0].alt)) ?? []);
    const all = [...new Set(from.flat())].filter(({ kind }) => kind !== "property");
    const isOwn = result.kind !== "undefined" && result.kind !== "null" && result.kind !== "builtin";
    if (isOwn && all.length > 0 && !origins.has(result)) origins.set(result, all.slice(-MAX_ORIGINS));

    const where = { at: this.seen.get(expr)!, isOfEnsures: m.effectsForbidden === IN_PREDICATE && !this.isChecking };
    const method = expr.kind === "invoke" && expr.key.kind === "literal" ? String(expr.key.value) : undefined;
    const how = expr.kind === "binary" ? expr.operator : (method ?? (expr.kind === "get" ? "key" : "call"));
    if (expr.kind === "get" && result.kind === "undefined") this.noteMissing(from[0]!, knownText(operands[1]!), where);
    if (expr.kind === "get" ? from[1]!.length === 0 : expr.kind === "template" || expr.kind === "array") return;
    const natives = operands.map((operand) => this.membersOf(m, operand, how));
    for (const word of natives.flatMap((each, i) =>
      from[i]!.length === 0 && m.effectsForbidden !== WHILE_LOADING ? each : [],
    ))
      if (typeof word === "string" && word.length < 100) this.words.add(word);
    const callee = "callee" in expr && expr.callee.kind === "builtin" ? expr.callee.name : undefined;
    from.forEach((places, i) => {
      const others = natives.flatMap((each, j) => (j === i ? [] : each));
      const keyParts = i === 1 && /^(?:has|get|key)$/.test(how) ? places : undefined;
      for (const place of places) {
        for (const other of others.length > 0 ? others : [undefined]) {
          const clue = { place, how: callee ?? how, own: natives[i]![0], other, keyParts, ...where };
          this.found.push({ ...clue, argument: where.isOfEnsures ? inputs.argumentThatIs(other) : undefined });
        }
      }
    });
  }

  private noteMissing(holders: readonly Place[], name: string | undefined, where: Where): void {
    for (const holder of holders.filter(({ kind }) => kind === "property")) {
      if (name === undefined || holder.sought.size > 20) return;
      holder.sought.add(name);
      this.found.push({ place: this.places.at(`${holder.path}.${name}`, "property"), how: "key", ...where });
    }
  }

  /** A primitive or a pattern, or what a collection that is searched has. */
  private membersOf(m: Machine, value: Value, how: string): unknown[] {
    const alt = value[0]?.alt;
    if (alt?.kind === "regexp") return [alt];
    if (alt?.kind !== "ref") return known(value) ? [known(value)!.value] : [];
    const object = m.peek(alt.address);
    if (!/^(?:key|has|hasOwn|get|includes|indexOf|in)$/.test(how) || !object) return [];
    if (object.kind === "record") return [...object.props.keys()].slice(0, MAX_MEMBERS);
    const items = object.kind === "list" ? object.list.items : object.kind === "table" ? object.keys.items : [];
    return items.slice(0, MAX_MEMBERS).flatMap((item) => (known(item) ? [known(item)!.value] : []));
  }
}
