// Calls of the functions that the prover can read, and `await`.
//
// Sound because a call is evaluated in place, with its own variables. Recursion is followed only while known values
// decide it; past that it is summarised (../control/recursion.ts).
import type { Expr, Fn, Local, Node } from "../../ir/nodes.js";
import { LIMITS } from "../../limit.js";
import { constant, FALSE } from "../../smt/term.js";
import { summariseRecursion } from "../control/recursion.js";
import { Restart } from "../control/refinements.js";
import type { Jump } from "../control/state.js";
import { awaitPromise, start, suspend } from "../control/tasks.js";
import { callUnread } from "../data/escape.js";
import { cases, load, resolve } from "../data/memory.js";
import { noteRegionRead } from "../data/races.js";
import { LOOKS } from "../data/reads.js";
import { isFromOutside, noteLook } from "../door/uses.js";
import { type Frame, type Machine, REGIONS } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { argument, dropFirst } from "../values/lists.js";
import type { Alt, Closure, List, RecordObject, Value } from "../values/types.js";
import { NOTHING, only, UNDEFINED, UNSET, when } from "../values/value.js";
import { getKey } from "./read.js";

export function newFrame(closure?: Closure, onYield?: Frame["onYield"]): Frame {
  const prelude = closure !== undefined && inPrelude(closure.fn.span);
  return {
    env: new Map(closure?.env),
    labels: new Map(),
    inPrelude: prelude,
    returnIsAwaited: false,
    decisions: 0,
    onYield,
  };
}

/** Gives a variable its own cell. Without a value it is not yet initialised. */
export function declare(m: Machine, frame: Frame, local: Local, value = UNSET): void {
  const direct = !local.mutable && value !== UNSET;
  const site = (): string => `variable ${m.site(local, frame.inPrelude)}`;
  const binding = direct ? value : m.allocate(site(), { kind: "cell", value, mutable: local.mutable });
  frame.env.set(local.id, binding);
  const held = value[0]?.alt;
  for (const address of [binding, held?.kind === "ref" && held.address])
    if (typeof address === "number" && !m.names.has(address)) m.names.set(address, local.name);
}

const hasThenByType = (m: Machine, alt: Alt): boolean =>
  isFromOutside(m, alt) && alt.kind === "data" && alt.shape.kind === "record" && alt.shape.props.has("then");

/** Whether awaiting it does more than wait a turn. */
function mayBeThenable(m: Machine, alt: Alt): boolean {
  if (alt.kind !== "ref" && alt.kind !== "any" && alt.kind !== "data")
    return alt.kind === "promise" || alt.kind === "ambient";
  if (alt.kind !== "ref" && m.refinements.flags.has("writesThen")) noteRegionRead(m, alt.region, "then");
  const holder = m.peek(alt.kind === "ref" ? alt.address : alt.region);
  if (alt.kind !== "ref" && alt.region === REGIONS.escaped) return true;
  if (holder && (holder.escaped !== FALSE || holder.kind === "record")) return true;
  if (hasThenByType(m, alt)) return true;
  const written = holder?.kind === "region" && holder.weakUpdates.size > 0;
  return alt.kind === "data" ? alt.shape.kind === "record" && (written || !alt.shape.declared) : written;
}

/** For the entry's `this`, of which any member that no class declares is refused where it is looked up. */
function declaresThen(m: Machine, alt: Alt): boolean {
  if (alt.kind !== "ref") return false;
  const { props, overridden, proto } = m.peek(alt.address) as RecordObject;
  return props.has("then") || overridden?.has("then") === true || declaresThen(m, proto);
}

/** A library's object with a `then` method is awaited as the promise that its model keeps in `promised`. */
function isModelledPromise(m: Machine, alt: Alt): boolean {
  if (alt.kind !== "ref" && !(alt.kind === "data" && alt.shape.kind === "record")) return false;
  const { proto } = load(m, alt) as Partial<RecordObject>;
  return proto?.kind === "ref" && (m.peek(proto.address) as RecordObject).model?.fields?.includes("promised") === true;
}

/** What a promise that is resolved with `value` comes to. `waits` says whether even a plain value takes a turn. */
export function awaitValue(m: Machine, value: Value, waits = true): Value {
  const plain = (alt: Alt | Value): Value => {
    if (waits && m.alive) suspend(m);
    return "kind" in alt ? only(alt) : alt;
  };
  noteLook(m, value, "then");
  if (!value.some(({ alt }) => mayBeThenable(m, alt))) return plain(value);
  return cases(m, value, (alt) => {
    if (alt.kind === "promise") return awaitPromise(m, alt);
    if (!mayBeThenable(m, alt)) return plain(alt);
    if (alt.kind === "data" && alt.region === REGIONS.escaped) {
      suspend(m);
      return m.branch(
        m.coin(),
        () => callUnread(m),
        () => only(alt),
      );
    }
    const outside = alt.kind === "ref" && "overridden" in m.peek(alt.address)!;
    const then = outside ? UNDEFINED : resolve(m, getKey(m, only(alt), constant("then")));
    if (then.some((each) => each.alt.kind === "closure") && isModelledPromise(m, alt))
      return awaitValue(m, getKey(m, only(alt), constant("promised")));
    const named = alt.kind === "ref" ? (m.peek(alt.address) as RecordObject).props?.has("then") : hasThenByType(m, alt);
    if (named) noteLook(m, then, LOOKS.called);
    const callable = when(then, (method) =>
      method.kind === "data"
        ? named && method.region === REGIONS.escaped
        : ["closure", "builtin", "token", "ambient"].includes(method.kind),
    );
    m.branch(outside ? constant(declaresThen(m, alt)) : callable, () =>
      m.refuse("an object with a `then` method that is awaited or returned", "Use a real promise."),
    );
    return plain(alt);
  });
}

export function bindArguments(m: Machine, fn: Fn, self: Value, args: List, frame: Frame): void {
  if (fn.self) declare(m, frame, fn.self, self);
  fn.params.forEach((param, i) => declare(m, frame, param, argument(args, i)));
  if (fn.rest)
    declare(m, frame, fn.rest, m.newList(dropFirst(args, fn.params.length), m.site(fn.rest, frame.inPrelude)));
}

export function runBody(m: Machine, closure: Closure, self: Value, args: List, frame: Frame): Value {
  const { fn } = closure;
  const { span } = m;
  bindArguments(m, fn, self, args, frame);
  const result = m.landing(frame.env, () => {
    m.semantics.evaluate(m, fn.body, frame);
    return UNDEFINED;
  });
  m.span = span;
  return fn.async && !fn.generator && m.alive ? awaitValue(m, result, false) : result;
}

/** Says whether a recursive call has to be summarised from the outermost one, or cut off. */
function recursesTooFar(m: Machine, closure: Closure): boolean {
  const open = m.activations.filter((each) => each.closure.fn === closure.fn);
  const undecided = open.filter((each, i) => each.decisions === (open[i + 1] ?? m.count).decisions).length;
  return open.length >= LIMITS.recursion || undecided > (m.mode.rounds ?? 2);
}

function activate(m: Machine, closure: Closure, self: Value, args: List, awaited: boolean): Value {
  const run = (receiver: Value, values: List): Value =>
    runBody(
      m,
      closure,
      receiver,
      values,
      Object.assign(newFrame(closure), { returnIsAwaited: awaited || closure.fn.async }),
    );
  if (inPrelude(closure.fn.span)) return run(self, args);
  const summary = m.activations.findLast(
    (each) => each.recur && each.closure.identity === closure.identity && each.closure.fn === closure.fn,
  );
  if (summary) {
    // Recursion of unknown depth may overflow the stack.
    m.mayFail();
    return summary.recur!(self, args);
  }
  if (m.mode.rounds === undefined && m.refinements.recursive.has(closure.fn)) {
    return summariseRecursion(m, closure, { self, args }, (receiver, values) =>
      runBody(m, closure, receiver, values, newFrame(closure)),
    );
  }
  if (recursesTooFar(m, closure)) {
    if (m.mode.rounds !== undefined) {
      m.narrow(FALSE);
      return NOTHING;
    }
    m.refinements.add(m.refinements.recursive, closure.fn);
    throw new Restart();
  }
  m.activations.push({ closure, decisions: m.count.decisions, from: m.span });
  const result = run(self, args);
  m.activations.pop();
  return result;
}

/** Runs `body`. The jumps out of it that `delayed` accepts arrive a turn later. */
export function leavingLater(m: Machine, delayed: (jump: Jump) => boolean, body: () => Value | void): Value {
  const { normal, jumps } = m.intercept(delayed, body);
  for (const jump of jumps) {
    m.state = jump.state;
    suspend(m);
    m.jump(jump);
  }
  m.state = normal.state;
  return normal.value;
}

const remainders = new WeakMap<Fn, Fn>();

/** Runs the defaults and patterns, as a generator's call does, and gives what is left to run. */
export function afterParameters(m: Machine, closure: Closure, self: Value, args: List): Closure {
  const { fn } = closure;
  const { locals, body } = fn.bindings ? (fn.body as Node<"block">) : { locals: [], body: [fn.body] };
  const frame = newFrame(closure);
  bindArguments(m, fn, self, args, frame);
  for (const local of locals) declare(m, frame, local);
  for (const binding of body.slice(0, fn.bindings ?? 0)) m.semantics.evaluate(m, binding, frame);
  if (!remainders.has(fn)) {
    const rest: Expr = { kind: "block", locals: [], body: body.slice(fn.bindings) };
    remainders.set(fn, { ...fn, self: undefined, params: [], rest: undefined, bindings: undefined, body: rest });
  }
  return { ...closure, fn: remainders.get(fn)!, env: frame.env };
}

function newGenerator(m: Machine, called: Closure, self: Value, args: List): Value {
  const closure = called.fn.bindings ? afterParameters(m, called, self, args) : called;
  const generator = { kind: "generator", closure, self, args, started: FALSE } as const;
  return only({ kind: "ref", address: m.allocate(`generator ${m.site(called.fn)}`, generator) });
}

/** With `awaited`, the caller awaits the result at once, so an asynchronous function need not make a promise. */
export function callClosure(m: Machine, closure: Closure, self: Value, args: List, awaited: boolean): Value {
  const { fn } = closure;
  if (fn.generator) return newGenerator(m, closure, self, args);
  if (fn.async && m.schedule) return m.schedule.start(closure, self, args);
  const body = (): Value => {
    // A nested entry is refused when it has no receipt, or an identifier that names nothing.
    if (fn.guarded && m.activations.length > 0) m.mayFail();
    return m.alive ? activate(m, closure, self, args, awaited) : NOTHING;
  };
  if (!fn.async) return body();
  // What an awaited call throws reaches its caller a turn later, as its result does.
  return awaited ? leavingLater(m, (jump) => jump.kind === "throw", body) : start(m, m.site(fn), body);
}
