// From a solver's model to the inputs of one run: its arguments, and what each call and each choice comes to.
// The result is only a suggestion, so anything that the model leaves open gets a plain default.
import { PARSED_DATE } from "../evaluate/builtins/dates.js";
import { fromNative } from "../evaluate/data/native.js";
import { newDate } from "../evaluate/data/times.js";
import { expand, keyOf, unknown, view } from "../evaluate/data/unknown.js";
import { textToNumber } from "../evaluate/language/convert.js";
import { type Machine, REGIONS } from "../evaluate/machine.js";
import type { Script } from "../evaluate/mode.js";
import type { Run } from "../evaluate/run.js";
import { stepsOfKind, type Trace } from "../evaluate/trace.js";
import { at } from "../evaluate/values/lists.js";
import { SETTING, SETTINGS, settingsHandle } from "../evaluate/values/platform.js";
import { instanceOf } from "../evaluate/values/shapes.js";
import { ownProperty, stringKeys, valueAt } from "../evaluate/values/tables.js";
import type { Alt, Data, List, Shape, Value } from "../evaluate/values/types.js";
import { numeral, only } from "../evaluate/values/value.js";
import type { Model } from "../smt/check.js";
import { rebuild } from "../smt/substitute.js";
import { type Constant, constant, subterms, type Term, ZERO } from "../smt/term.js";

const MAX_DEPTH = 8;
const MAX_ELEMENTS = 5000;
const MISSING = Symbol("missing");

/** The terms whose values a witness is read from. */
export function termsToRead(trace: Trace, formulas: readonly Term[]): Term[] {
  const chosen = stepsOfKind(trace.steps, "choice").flatMap(({ step }) => step.value);
  const numbers = chosen.flatMap(({ alt }) => (alt.kind === "number" ? [alt.real] : []));
  const terms = [...subterms([...formulas, ...numbers], (term) => term.op !== "forall")];
  const applications = terms.filter(({ op }) => op === "apply" || op === "length");
  const args = applications.flatMap((term) =>
    term.args.flatMap((arg) => (arg.op === "key" ? [arg, ...arg.args] : [arg])),
  );
  return [...new Set([...applications, ...args, ...conditionsOf(trace)])].filter(({ op }) => op !== "const");
}

/** What decides the course of a run. */
export const conditionsOf = ({ steps }: Trace): Term[] =>
  steps.flatMap(({ step }) =>
    step.kind === "call"
      ? [step.path.term, step.started, step.succeeds]
      : step.kind === "choice"
        ? [step.path.term]
        : [],
  );

/** Such as a Decimal. What its methods return is chosen as they are called. */
class LibraryValue {
  constructor(readonly shape: Data["shape"]) {}
}

class Valuation {
  /** For each function, its value at the arguments that the model has. */
  private readonly graphs = new Map<unknown, { args: Constant[]; value: Constant }[]>();
  private readonly names = new Map<number, string>();
  private defaults = 0;

  constructor(private readonly model: Model) {
    for (const [term, value] of model) {
      const date = term.symbol?.name === PARSED_DATE ? model.get(term.args[0]!) : undefined;
      if (typeof date === "object") this.names.set(date.unnamed, new Date(value as number).toISOString());
      const digits = term.symbol?.name === "Number" ? model.get(term.args[0]!) : undefined;
      if (typeof digits === "object" && !model.get(textToNumber(term.args[0]!).nan))
        this.names.set(digits.unnamed, String(value as number));
    }
    for (const [term, value] of model) {
      const text = term.op === "length" ? model.get(term.args[0]!) : undefined;
      if (typeof text === "object") this.nameOf(text.unnamed, value as number);
    }
    for (const term of model.keys()) {
      if (!term.symbol) continue;
      if (!this.graphs.has(term.symbol)) this.graphs.set(term.symbol, []);
      this.graphs.get(term.symbol)!.push({ args: term.args.map((arg) => this.of(arg)!), value: this.of(term)! });
    }
  }

  /** A string that differs from every other. */
  private nameOf(id: number, length?: number): string {
    const name = (this.names.size + 10).toString(36);
    if (!this.names.has(id))
      this.names.set(id, length === undefined ? name : name.padEnd(Math.min(length, 2 ** 20), name).slice(0, length));
    return this.names.get(id)!;
  }

  /** Nothing for a handle that the model does not have. */
  of(term: Term): Constant | undefined {
    const given = term.op === "const" ? term.value : this.model.get(term);
    if (given !== undefined) return typeof given === "object" ? this.nameOf(given.unnamed) : given;
    const args = term.args.map((arg) => this.of(arg));
    if (!term.symbol) {
      const folded = args.includes(undefined) ? term : rebuild(term, (args as Constant[]).map(constant));
      return folded.op === "const" ? folded.value : term.sort === "Bool" ? false : undefined;
    }
    const graph = this.graphs.get(term.symbol) ?? [];
    const exact = graph.find((entry) => entry.args.every((arg, i) => arg === args[i]));
    // The elements that the model says nothing of are copies of one that it does.
    const alike = term.symbol.name === "element" ? graph.find((entry) => entry.args[0] === args[0]) : undefined;
    const found = (exact ?? alike)?.value;
    if (found !== undefined || term.symbol.role === "handle") return found;
    return term.sort === "Bool"
      ? false
      : term.sort === "String"
        ? this.nameOf(--this.defaults - 2 ** 40)
        : Math.max(0, term.low);
  }

  /** The names of the properties that the model reads by a computed key. */
  propertyNames(): string[] {
    const reads = [...this.model.keys()].filter(({ symbol }) => symbol?.name === "property");
    return [...new Set(reads.map((term) => this.of(term.args[1]!) as string))];
  }

  /** The variables that the model has a module read as it loads. */
  settings(): Record<string, unknown> {
    const reads = [...this.model.keys()].filter(
      ({ symbol, args }) => symbol?.name === "property" && args[0]!.args[0] === settingsHandle(),
    );
    const entries = reads.map((read) => [this.of(read.args[1]!), this.value(unknown(SETTING, read, REGIONS.frozen))]);
    return Object.fromEntries(entries.filter(([, value]) => value !== MISSING));
  }

  value(value: Value, depth = 0): unknown {
    const cases = expand(value);
    const alt = (cases.find(({ guard }) => this.of(guard) === true) ?? cases.at(-1))?.alt;
    return alt && depth < MAX_DEPTH ? this.alt(alt, depth + 1) : null;
  }

  private alt(alt: Alt, depth: number): unknown {
    if ("term" in alt) return this.of(alt.term);
    if (alt.kind === "number") return this.of(alt.nan) ? NaN : (this.of(alt.real) ?? 0);
    if (alt.kind === "data") return this.object(alt, depth);
    if (alt.kind === "field") return Object.assign(() => {}, { place: alt.global });
    if (alt.kind === "token") return Object.assign(() => {}, { effectName: (alt.meaning as { name: string }).name });
    return alt.kind === "null" ? null : alt.kind === "hole" ? MISSING : alt.kind === "bigint" ? 1n : undefined;
  }

  private object(data: Data, depth: number): unknown {
    if (data.shape.kind === "instance" && data.shape.methods) return new LibraryValue(data.shape);
    if (data.shape.kind === "instance") return data.shape.name === "Error" ? new Error("failed") : new Date(0);
    const object = view(data);
    const elements = (list: List): Value[] =>
      Array.from({ length: Math.min(Number(this.of(list.length) ?? 0), MAX_ELEMENTS) }, (_, i) =>
        at(list, constant(i)),
      );
    if (object.kind === "list") return elements(object.list).map((item) => this.value(item, depth));
    if (object.kind === "table") {
      const keys = elements(object.keys);
      if (object.of === "Set") return new Set(keys.map((key) => this.value(key, depth)));
      const entryAt = (key: Value): Value =>
        valueAt(
          object,
          keyOf(key, () => ZERO),
        ).filter(({ alt }) => alt.kind !== "hole");
      return new Map(keys.map((key) => [this.value(key, depth), this.value(entryAt(key), depth)]));
    }
    const names = [...new Set([...stringKeys(object), ...(object.more ? this.propertyNames() : [])])];
    const entries = names.map((name) => [name, this.value(ownProperty(object, constant(name)), depth)] as const);
    return Object.fromEntries(entries.filter(([, item]) => item !== MISSING));
  }
}

interface Given {
  outcome: "returns" | "throws" | "rejects";
  value: unknown;
}

export interface Witness {
  readonly args: unknown[];
  readonly settings: Record<string, unknown>;
  readonly script: Script;
}

export function witnessOf(run: Run, model: Model): Witness {
  const valuation = new Valuation(model);
  const args = valuation.value(run.trace.inputs) as unknown[];
  const bySite = new Map<string, Given[]>([["arguments", [{ outcome: "returns", value: args }]]]);
  const settings = valuation.settings();
  bySite.set(SETTINGS.origin, [{ outcome: "returns", value: settings }]);
  const spare = new Map<string, Given>();
  for (const [site, { position }] of run.m.injected.choices)
    spare.set(site, { outcome: "returns", value: valuation.value(position) });
  for (const { step } of run.trace.steps) {
    if (step.kind !== "call" && step.kind !== "choice") continue;
    const value = valuation.value(step.kind === "call" ? step.result : step.value);
    spare.set(step.site, { outcome: "returns", value });
    if (valuation.of(step.path.term) !== true) continue;
    const failure = step.kind === "call" && !valuation.of(step.succeeds);
    const atOnce = step.kind === "call" && (step.effect.async === "no" || !valuation.of(step.started));
    bySite.set(step.site, [
      ...(bySite.get(step.site) ?? []),
      { outcome: !failure ? "returns" : atOnce ? "throws" : "rejects", value },
    ]);
  }

  // Each pass over the entry has a machine of its own, and starts the script again.
  const uses = new WeakMap<Machine, Map<string, number>>();
  const next = (m: Machine, site: string, shape: Shape): { outcome: Given["outcome"]; result: Value } => {
    const used = uses.get(m) ?? new Map<string, number>();
    const [list, count] = [bySite.get(site) ?? [], used.get(site) ?? 0];
    uses.set(m, used.set(site, count + 1));
    const arbitrary = (): Value => unknown(shape, m.handle(), REGIONS.frozen);
    const given = list[count] ??
      list.at(-1) ??
      spare.get(site) ?? { outcome: "returns", value: valuation.value(arbitrary()) };
    return {
      outcome: given.outcome,
      result: fromNative(m, given.value, (native) => notPlain(m, native)) ?? arbitrary(),
    };
  };
  return { args, settings, script: { call: next, choice: (m, site, shape) => next(m, site, shape).result } };
}

function notPlain(m: Machine, native: unknown): Value {
  if (typeof native === "function" && "place" in native) return only({ kind: "field", global: native.place as string });
  if (typeof native === "function") return m.injected.effects.get(Reflect.get(native, "effectName") as string)!;
  if (typeof native === "bigint") return only({ kind: "bigint" });
  if (native instanceof Date) return newDate(m, numeral(native.getTime()));
  const shape = native instanceof LibraryValue ? native.shape : instanceOf("Error");
  return only({ kind: "data", shape, handle: m.handle(), region: m.allocateRegion("input") });
}
