// The flow pass: can what a source returned reach a sink? It never evaluates, and never asks the solver.
//
// Sound because every way out of the code that it reads leads back in: a layer may give back, in a result or an error,
// all that it was handed; so may `effectFree` code; and a variable holds what any entry may have put there.
import { below } from "../../runtime/adopted/paths.js";
import { type DataType, UNKNOWN } from "../../runtime/data-type.js";
import { settle } from "../cells.js";
import { ENTRIES } from "../ir/ids.js";
import type { AdoptExpr, EffectExpr, GivenClient } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { LIMITS } from "../limit.js";
import { memoised } from "../memoised.js";
import { type Call, Cell, type Effect, Obj, type Site, type Step, type Thing, type Trail, union } from "./cells.js";
import { argument, argumentsFrom } from "./collections.js";
import { Data } from "./data.js";
import { Layer } from "./layer.js";
import { STRING, UNDEFINED } from "./objects.js";
import { isCode } from "./protocols.js";
import { type Code, type Question, type Runner, type Selector, typeOf } from "./question.js";
import { Reader } from "./reader.js";
import { State } from "./state.js";
import { isClearedWithAll } from "./together.js";

const MAX_PARTS = 10;

class Flow extends State {
  readonly countsDecisions = this.question.isIndependence;
  /** Some run uses state that others may have changed. */
  isShared = false;
  /** What is to be done about each call of the source or the sink, and the test of whether it may be selected. */
  private readonly unselected = new Map<() => void, () => boolean>();
  /** By the run that is judged, and then by file. Other runs share layers of their own. */
  private readonly layers = memoised((_sink: Cell | undefined) => memoised((_file: string) => new Layer()));
  /** The errors of the effects that are trusted with the source, each with what the program has written to it. */
  private readonly trustedErrors = new Map<Thing, Obj>();

  /** For each of `judged`, the way to its sink. `others` are the runs that may have come before. */
  solve(judged: readonly Runner[], others: readonly Runner[] = []): (Trail | undefined)[] {
    const sinks = judged.map(() => new Cell());
    const start = (): void => [...judged, ...others].forEach((entry, i) => this.run(entry, sinks[i]));
    const budget = { steps: LIMITS.flow };
    // Whether a call is selected turns on its arguments, so that is asked whenever all else has settled.
    for (let due = [start]; due.length > 0 && sinks.some(({ trail }) => !trail);) {
      const acts = due;
      settle(() => acts.forEach((act) => act()), budget, "it reaches too much code to follow where information goes");
      due = [...this.unselected].flatMap(([act, isSelected]) => (isSelected() ? act : []));
      for (const act of due) this.unselected.delete(act);
    }
    return sinks.map(({ trail }) => trail);
  }

  private run({ callee, receiver, params, span }: Runner, sink?: Cell): void {
    const judgesOutcome = !!sink && this.question.sink === "returned";
    // What another run leaves behind outlasts its failure.
    const site = {
      span,
      pc: new Cell(),
      thrown: new Cell(),
      fails: new Cell(),
      isCaught: judgesOutcome || !sink,
      sink,
      isAwaited: true,
    };
    const [before, data] = [new Reader(this, this.loading), new Data(this)];
    const given = (type: DataType): Cell => this.stored(site, data.of(type), new Cell(), new Cell());
    const listed = params.elements.map((type, i) =>
      given(type).pipe(new Cell(...(i < params.required ? [] : [UNDEFINED]))),
    );
    const call = {
      site: sink ? { ...site, reentered: new Cell() } : site,
      self: receiver ? before.value(receiver) : new Cell(UNDEFINED),
      listed,
      spread: given(params.rest ?? { kind: "undefined" }).pipe(new Cell(UNDEFINED)),
    };
    const result = this.awaited(site, this.dispatch(before.value(callee), { ...call, result: new Cell() }));
    if (!judgesOutcome) return;
    this.whole(site, result).taint(sink, { span, says: "the entry returns it" });
    const thrown = site.thrown.taint(new Cell());
    site.thrown.watch((each) => thrown.add(this.trustedErrors.get(each) ?? each));
    this.decide([site.fails], this.whole(site, thrown)).taint(sink, { span, says: "the entry throws it" });
  }

  recall(): void {
    this.isShared = true;
  }

  log({ span, pc, sink }: Site, values: Cell): void {
    if (sink && this.question.sink === "logged")
      this.decide([pc], values.taint(new Cell())).taint(sink, { span, says: "it is logged" });
  }

  // ---- Effects

  private readonly effects = new Map<string, Effect>();

  private effect(made: Effect): Effect {
    const name = made.name !== undefined && made.name.split(/[.(]/).length <= MAX_PARTS ? made.name : undefined;
    const key = JSON.stringify([name, name && made.holder, made.span.file, made.span.start]);
    if (!this.effects.has(key)) this.effects.set(key, { ...made, name, holder: name && made.holder });
    return this.effects.get(key)!;
  }

  declare(node: EffectExpr | AdoptExpr, names: Cell): Cell {
    const declared = new Cell();
    const more = node.kind === "effect" ? { result: node.result, async: node.async } : { isClient: true };
    names.watch((each) =>
      declared.add(
        this.effect({
          kind: "effect",
          name: each.kind === "literal" ? String(each.value) : undefined,
          span: node.span,
          ...more,
        }),
      ),
    );
    return declared;
  }

  partOf(effect: Effect, key: string | undefined): Thing {
    if (!effect.isClient) return key === "effectName" ? STRING : this.method(key);
    if (key === "then") return UNDEFINED;
    const { name } = effect;
    return this.effect({
      ...effect,
      name: name === undefined || key === undefined ? undefined : below(name, key),
      holder: name,
    });
  }

  /** A client that a method gives or hands over, under the name that the runtime has for it. */
  private adoptedInTurn(method: Effect, { like }: GivenClient): Effect {
    const { name, holder } = method;
    const own =
      name === undefined || like?.argument !== undefined
        ? undefined
        : like && holder
          ? below(holder, like.part ?? "")
          : `${name}()`;
    return this.effect({ ...method, name: own, holder: undefined });
  }

  readEnvironment(site: Site, names: Cell): Cell {
    const effect: Effect = {
      kind: "effect",
      name: "env.readOptional",
      span: { ...site.span, file: "" },
      result: UNKNOWN,
    };
    const value = new Cell(STRING, UNDEFINED);
    const call = { site, self: new Cell(), listed: [names], spread: new Cell(), result: value };
    this.meet(effect, call, value);
    return this.decide([names], value);
  }

  /** Where a call may be of the source, `secret` is marked. Where it may be of the sink, its values go there. */
  private meet(effect: Effect, call: Call, secret: Cell): void {
    const { source, sink: selectors } = this.question;
    const { span, pc, sink } = call.site;
    const name = effect.name ?? "an effect";
    const hasSpread = (): boolean => [...call.spread.things].some((each) => each !== UNDEFINED);
    const whenSelected = (selector: Selector, act: () => void): void => {
      if (!selector.matches(effect)) return;
      this.unselected.set(act, () => hasSpread() || selector.maySelect(call.listed.map((each) => typeOf(each))));
    };
    for (const each of source) whenSelected(each, () => secret.mark({ span, says: `${name} returns it` }));
    if (!sink || typeof selectors === "string") return;
    for (const each of selectors)
      whenSelected(each, () =>
        this.decide([pc], this.selected(each, call)).taint(sink, { span, says: `it reaches ${name}` }),
      );
  }

  /** The marks of what a claim's stages make of a call's arguments. */
  private selected({ stages }: Selector, call: Call): Cell {
    const site = { ...this.loading, span: call.site.span };
    const choice = new Cell();
    let values = { listed: call.listed, spread: call.spread };
    for (const { op, code } of stages) {
      const made = this.dispatch(this.codeOf(code), { ...values, site, self: new Cell(UNDEFINED), result: new Cell() });
      if (op === "where") this.decide([made], choice);
      else values = { listed: [op === "map" ? made : this.iterate(site, made, choice)], spread: new Cell(UNDEFINED) };
    }
    return this.whole(site, union(...values.listed, values.spread)).taint(choice);
  }

  /** A layer's function. What else it has captured is a constant, or comes from the entry's arguments. */
  private codeOf(code: Code | undefined): Cell {
    if (!code) return new Cell(this.unknown());
    if (!("fn" in code)) return new Cell(this.literal(code.value));
    const reader = new Reader(this, this.loading);
    for (const [id, captured] of code.captures) reader.bind({ id, name: "" }, this.codeOf(captured));
    return new Cell(reader.closure(code.fn));
  }

  protected callEffect(effect: Effect, call: Call): Cell {
    const { site, types } = call;
    const { span } = site;
    const { fields, through, isTransaction } = this.question;
    const name = effect.name ?? "an effect";
    const args = argumentsFrom(call);
    const handed = this.decide(
      [site.pc],
      this.whole(site, args).taint(new Cell(), { span, says: `it is handed to ${name}` }),
    );
    const isTrusted = effect.name !== undefined && through.some((matches) => matches(effect));
    const layer = isTrusted ? new Cell() : this.layers(site.sink)(effect.span.file).exchange(effect, site, handed);
    const known = layer.taint(new Cell(), { span, says: `${name} may give back what its layer was handed` });

    const secret = new Cell();
    this.meet(effect, call, secret);
    const data = new Data(this, { source: fields && { fields, secret }, prototypes: call.prototypes });
    const dataOf = (type: DataType): Cell =>
      union(known, fields ? new Cell() : secret, this.stored(site, data.of(type), new Cell(), new Cell()));
    const value = dataOf(effect.result ?? types?.result ?? UNKNOWN);
    if (types?.gives) value.add(this.adoptedInTurn(effect, types.gives));
    if (types?.gives?.like?.argument !== undefined) argument(call, types.gives.like.argument).pipe(value);
    if (types?.updates !== undefined) this.update(call, argument(call, types.updates), dataOf(UNKNOWN));

    const error = this.error();
    (isTrusted ? handed : known).taint(error.loose, { span, says: `an error of ${name} may hold it` });
    if (isTrusted) {
      const additions = new Obj("record");
      error.writesTo.push(additions);
      this.trustedErrors.set(error, additions);
    }
    const promise = new Obj("promise");
    value.pipe(promise.loose);
    for (const { thrown, fails } of [site, promise]) {
      thrown.add(error);
      this.decide([site.pc, known], fails, { span, says: `it may decide whether ${name} fails` });
    }

    const callbacks = this.only(args, (each) => isCode(each) && !(each as Obj).declares.has("prototype"));
    callbacks.once(
      () => true,
      () => {
        const hands = types?.hands?.map((each) =>
          each.kind === "client" ? new Cell(this.adoptedInTurn(effect, each)) : dataOf(each),
        );
        const spread = dataOf(UNKNOWN).pipe(new Cell(this.effect({ ...effect, name: undefined })));
        const inner = {
          ...this.repeatedly({ ...site, isCaught: true }, known, ...(site.isAwaited ? [] : [this.schedule])),
          thrown: new Cell(),
          isAwaited: true,
          moment: { index: site.moment?.index ?? 0 },
        };
        const answer = this.awaited(
          inner,
          this.dispatch(callbacks, {
            site: inner,
            self: new Cell(UNDEFINED),
            listed: hands ?? [],
            spread,
            result: new Cell(),
          }),
        );
        answer.pipe(value);
        for (const { thrown } of [site, promise]) inner.thrown.pipe(thrown);
        // Even a transaction is told whether its callback failed, and rolls back.
        for (const each of [promise.fails, handed]) site.fails.taint(each);
        if (!isTransaction(effect)) this.whole(inner, union(answer, inner.thrown)).taint(handed);
      },
    );
    // Whether it gives a promise or not, awaiting either comes to the same.
    const isAsync = types && effect.isClient ? types.async : effect.async;
    return isAsync === "yes" && !types?.gives
      ? new Cell(promise)
      : value.pipe(new Cell(...(isAsync === "no" ? [] : [promise])));
  }

  /** A client may write to an object that it is given, or to each in an array. */
  private update(call: Call, given: Cell, values: Cell): void {
    const arrays = this.only(given, ({ kind }) => kind === "array" || kind === "unknown");
    const self = union(given, this.iterate(call.site, arrays));
    this.mix("", { ...call, self, listed: [values] }, { changesNoArgument: true });
  }
}

function trailIn(program: Program, entry: Entry, question: Question): Trail | undefined {
  const flowIn = (source: Program): Flow => new Flow(source, question, entry.span);
  const alone = flowIn(program);
  const [trail] = alone.solve([entry]);
  if (trail || !alone.isShared) return trail;
  const cleared = (source: Program, entries: readonly Runner[]): Runner[] =>
    flowIn(source)
      .solve(entries, entries)
      .flatMap((found, i) => (found ? [] : entries[i]!));
  const key = question.key();
  if (key !== undefined && isClearedWithAll(program, entry, key, cleared)) return undefined;
  return flowIn(program).solve([entry], program.global(ENTRIES).entries)[0];
}

/** The way by which the source may reach the sink, in order. Nothing if there is none. */
export function leakIn(program: Program, entry: Entry, question: Question): Step[] | undefined {
  const steps: Step[] = [];
  for (let trail = trailIn(program, entry, question); trail; trail = trail.before)
    steps.unshift({ span: trail.span, says: trail.says });
  return steps.length > 0 ? steps : undefined;
}
