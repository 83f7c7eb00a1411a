// One case for each node of the IR.
//
// Sound because each node is evaluated as JavaScript evaluates it, on values that cover every run, and a node that
// has no model ends the proof if it can be reached.
import type { Argument, Expr } from "../../ir/nodes.js";
import { LimitExceeded, LIMITS } from "../../limit.js";
import { not } from "../../smt/logic.js";
import { concat } from "../../smt/strings.js";
import { isConstant, type Term, TRUE } from "../../smt/term.js";
import { builtinNamed, callValue, construct, invoke } from "../builtins/dispatch.js";
import { repeat } from "../control/loops.js";
import { gather } from "../control/state.js";
import { wildValue } from "../data/escape.js";
import { cases, narrowed, readCell, writeCell } from "../data/memory.js";
import { apiFunction, declareEffect } from "../effects/api.js";
import type { Frame, Machine } from "../machine.js";
import { listOf, push } from "../values/lists.js";
import type { Address, Cell, List, ListObject, Value } from "../values/types.js";
import {
  BIGINT,
  flatMap,
  HOLE,
  keep,
  knownText,
  literal,
  NOTHING,
  only,
  string,
  UNDEFINED,
  when,
} from "../values/value.js";
import * as classes from "./classes.js";
import { refOf } from "./classes.js";
import { isKind, isNullish, isTruthy, toText } from "./convert.js";
import { copyProperties, ownKeys } from "./enumerate.js";
import { awaitValue, declare, inPrelude } from "./functions.js";
import { appendAll, iterate } from "./iterate.js";
import { binary, step, unary } from "./operators.js";
import { evaluateProperty, get, lookUp, toName, withKey } from "./read.js";
import { defineOwn, deleteProperty, set } from "./write.js";

type Node<K extends Expr["kind"]> = Expr & { kind: K };

const jumpy = new WeakMap<object, boolean>();

/** Whether a piece of IR has a `break`, `return` or `throw` of its own. */
function mayJump(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { kind } = node as { kind?: string };
  if (kind === "function" || kind === "class") return false;
  if (!jumpy.has(node))
    jumpy.set(node, kind === "break" || kind === "return" || kind === "throw" || Object.values(node).some(mayJump));
  return jumpy.get(node)!;
}

const isLiteral = (expr: Expr): boolean =>
  expr.kind === "literal" || (expr.kind === "unary" && isLiteral(expr.operand));

/** Keeps the tallies that tell loops and recursion whether known values are steering them. */
function decide(m: Machine, frame: Frame, condition: Term, test: Expr, arms: readonly (Expr | undefined)[]): Term {
  const known = m.simplify(condition);
  if (!isConstant(known)) m.count.forks++;
  else if (isConstant(condition) && !isLiteral(test)) {
    if (!frame.inPrelude) m.count.decisions++;
    if (mayJump(arms[known === TRUE ? 1 : 0])) frame.decisions++;
  }
  return known;
}

const withoutNullish = (value: Value): Value => keep(value, ({ kind }) => kind !== "undefined" && kind !== "null");

function logical(m: Machine, { operator, left, right }: Node<"logical">, frame: Frame): Value {
  const value = evaluate(m, left, frame);
  const holds = decide(m, frame, operator === "??" ? not(isNullish(value)) : isTruthy(m, value), left, []);
  const second = (): Value => evaluate(m, right, frame);
  const known = (truth: boolean): Value =>
    flatMap(value, (alt) => (alt.kind === "boolean" ? literal(truth) : only(alt)));
  if (operator === "&&") return m.branch(holds, second, () => narrowed(m, known(false)));
  return m.branch(holds, () => withoutNullish(narrowed(m, operator === "||" ? known(true) : value)), second);
}

function newArray(m: Machine, items: readonly (Argument | { kind: "hole" })[], frame: Frame, node: object): Value {
  const array = m.newList(listOf([]), m.site(node, frame.inPrelude));
  const { address } = refOf(array);
  for (const item of items) {
    const value = item.kind === "hole" ? HOLE : evaluate(m, item.kind === "spread" ? item.value : item, frame);
    if (!m.alive) return NOTHING;
    const object = m.peek(address) as ListObject;
    if (item.kind === "spread") appendAll(m, refOf(array), value);
    else m.put(address, { ...object, list: push(object.list, value) });
  }
  return array;
}

function evaluateArguments(m: Machine, args: readonly Argument[], frame: Frame): List {
  if (args.every((arg) => arg.kind !== "spread")) return listOf(args.map((arg) => evaluate(m, arg, frame)));
  const array = newArray(m, args, frame, args);
  return m.alive ? (m.peek(refOf(array).address) as ListObject).list : listOf([]);
}

/** Runs `body` where a `return` is not the last thing that the function does. */
function guarded(frame: Frame, body: () => Value | void): Value | void {
  const { returnIsAwaited } = frame;
  frame.returnIsAwaited = false;
  const value = body();
  frame.returnIsAwaited = returnIsAwaited;
  return value;
}

function tryCatch(m: Machine, { body, error, handler }: Node<"catch">, frame: Frame): Value {
  const caught = (jump: Machine["jumps"][number]): boolean => jump.kind === "throw" && !jump.closing;
  const { normal, jumps } = m.intercept(caught, () => guarded(frame, () => evaluate(m, body, frame)));
  const thrown = m.resume(jumps);
  if (m.alive) declare(m, frame, error, thrown);
  const value = evaluate(m, handler, frame);
  return m.resume([{ state: m.state, value }, normal]);
}

function tryFinally(m: Machine, { body, cleanup }: Node<"finally">, frame: Frame): Value {
  const { normal, jumps } = m.intercept(
    (jump) => jump.kind !== "stall",
    () => guarded(frame, () => evaluate(m, body, frame)),
  );
  for (const jump of gather(jumps)) {
    m.state = jump.state;
    const onYield = (): void =>
      void m.refuse("a `yield` in the `finally` block of a generator that is left early", "Move it out of `finally`.");
    const overriding = m.intercept(
      (each) => !!jump.closing && each.kind !== "stall",
      () => evaluate(m, cleanup, jump.closing ? { ...frame, onYield } : frame),
    );
    m.jump(jump);
    if (overriding.jumps.length === 0) continue;
    m.resume(overriding.jumps);
    m.refuse(
      "a generator whose `finally` block may throw or return while its loop is left early",
      "Move the clean-up into the loop's own function.",
    );
  }
  m.state = normal.state;
  evaluate(m, cleanup, frame);
  return normal.value;
}

function readLocal(m: Machine, bound: Address | Value): Value {
  const value = typeof bound === "number" ? readCell(m, bound) : narrowed(m, bound);
  if (!value.some(({ alt }) => alt.kind === "unset")) return value;
  m.failIf(when(value, (alt) => alt.kind === "unset"));
  return keep(value, (alt) => alt.kind !== "unset");
}

function assignLocal(m: Machine, expr: Node<"assign" | "initialize">, frame: Frame): Value {
  const value = evaluate(m, expr.value, frame);
  const address = frame.env.get(expr.id) as Address;
  if (m.alive && expr.kind === "assign") m.failIf(isKind((m.peek(address) as Cell).value, "unset"));
  if (m.alive) writeCell(m, address, value);
  return value;
}

function omit(m: Machine, source: Value, keys: readonly Value[], site: string): Value {
  const rest = m.newRecord([], site);
  const known = keys.map((key) => knownText(key)).filter((key) => key !== undefined);
  copyProperties(m, refOf(rest), source, known);
  for (const key of keys) if (knownText(key) === undefined) deleteProperty(m, rest, key);
  return rest;
}

function superGet(m: Machine, expr: Node<"superGet">, [home, self, key]: Value[]): Value {
  const parent = classes.parentOf(m, refOf(home!), expr.isStatic);
  return cases(m, parent, (alt) =>
    alt.kind === "ref"
      ? withKey(m, key!, (each) => evaluateProperty(m, lookUp(m, alt, toName(each)), self!))
      : get(m, parent, key!),
  );
}

/** Evaluates the operands in order, then moves to the node's place and applies `operation`. */
function on(
  m: Machine,
  expr: Expr,
  frame: Frame,
  operands: readonly Expr[],
  operation: (...values: Value[]) => Value | void,
): Value {
  const values = operands.map((operand) => evaluate(m, operand, frame));
  if (!m.alive) return NOTHING;
  arrive(m, expr);
  return operation(...values) ?? UNDEFINED;
}

function arrive(m: Machine, expr: Expr): void {
  if ("span" in expr && !inPrelude(expr.span)) m.span = expr.span;
}

function dispatch(m: Machine, expr: Expr, frame: Frame, awaited: boolean): Value {
  const after = (operands: readonly Expr[], operation: (...values: Value[]) => Value | void): Value =>
    on(m, expr, frame, operands, operation);
  const argumentsOf = (args: readonly Argument[]): List => {
    const list = evaluateArguments(m, args, frame);
    arrive(m, expr);
    return list;
  };
  switch (expr.kind) {
    case "literal":
      return literal(expr.value);
    case "bigint":
      return BIGINT;
    case "regexp":
      return only({ kind: "regexp", source: expr.pattern, flags: expr.flags });
    case "private":
      return only({ kind: "symbol", key: Symbol.for(`#${expr.id}`) });
    case "local":
      return readLocal(m, frame.env.get(expr.id)!);
    case "global":
      return after([], () => m.semantics.readGlobal(m, expr.id));
    case "builtin":
      return after([], () => builtinNamed(expr.name));
    case "intrinsic":
      return only({ kind: "builtin", name: `<${expr.name}>` });
    case "api":
      return apiFunction(expr);
    case "unread":
      m.assumptions.add(`${expr.source} makes no effects (effectFree)`);
      return wildValue(m);
    case "unsupported":
      return after([], () => m.refuse(expr.construct, expr.instead));

    case "block":
      for (const local of expr.locals) declare(m, frame, local);
      return expr.body.reduce<Value>((_, each) => evaluate(m, each, frame), UNDEFINED);
    case "initialize":
    case "assign":
      return assignLocal(m, expr, frame);
    case "assignGlobal":
      return after([expr.value], (value) => (m.semantics.writeGlobal(m, expr.id, value), value));

    case "unary":
      return after([expr.operand], (operand) => unary(m, expr.operator, operand));
    case "binary":
      return after([expr.left, expr.right], (left, right) => binary(m, expr.operator, left, right));
    case "logical":
      return logical(m, expr, frame);
    case "step":
      return after([expr.operand], (operand) => step(m, operand, expr.by));
    case "template":
      return string(
        concat(
          expr.parts.map((part) =>
            toText(
              m,
              after([part], (value) => value),
            ),
          ),
        ),
      );

    case "array":
      return newArray(m, expr.items, frame, expr);
    case "object": {
      const object = m.newRecord([], m.site(expr, frame.inPrelude));
      for (const member of expr.members) {
        if (member.kind === "spread") after([member.value], (source) => copyProperties(m, refOf(object), source));
        else classes.defineMember(m, refOf(object), member, frame);
      }
      return object;
    }
    case "get":
      return after([expr.object, expr.key], (object, key) => get(m, object, key));
    case "set":
      return after([expr.object, expr.key, expr.value], (object, key, value) => (set(m, object, key, value), value));
    case "define":
      return after([expr.object, expr.key, expr.value], (object, key, value) => {
        withKey(m, key, (each) =>
          cases(m, object, (alt) =>
            alt.kind === "ref" || alt.kind === "data" ? defineOwn(m, alt, toName(each), value) : m.fail(),
          ),
        );
        return value;
      });
    case "delete":
      return after([expr.object, expr.key], (object, key) => (deleteProperty(m, object, key), literal(true)));
    case "omit":
      return after([expr.object, ...expr.keys], (object, ...keys) =>
        omit(m, object, keys, m.site(expr, frame.inPrelude)),
      );
    case "take":
      return after([expr.iterable], (iterable) => {
        const array = m.newList(listOf([]), m.site(expr, frame.inPrelude));
        appendAll(m, refOf(array), iterable, expr.count);
        return array;
      });
    case "keysIn":
      return after([expr.object], (object) => ownKeys(m, object, true));

    case "function":
      return only(classes.makeClosure(m, expr.fn, frame));
    case "class":
      return after([], () => classes.makeClass(m, expr, frame));
    case "call":
      return after([expr.callee, expr.receiver ?? { kind: "literal" }], (callee, self) =>
        callValue(m, callee, self, argumentsOf(expr.args), awaited),
      );
    case "invoke":
      return after([expr.object, expr.key], (object, key) =>
        invoke(m, object, key, () => argumentsOf(expr.args), awaited),
      );
    case "new":
      return after([expr.callee], (callee) => construct(m, callee, argumentsOf(expr.args), awaited));
    case "superCall":
      return after([expr.home, expr.self], (home, self) => {
        const args = argumentsOf(expr.args);
        cases(m, home, (alt) =>
          alt.kind === "ref" ? classes.constructParent(m, alt, self, args) : m.call(only(alt), self, args),
        );
        return self;
      });
    case "superGet":
      return after([expr.home, expr.self, expr.key], (...values) => superGet(m, expr, values));
    case "outsideInstance":
      return classes.outsideInstance(m, expr, frame);
    case "effect":
      return after([expr.name, expr.spec], (name, spec) => declareEffect(m, expr, name, spec));

    case "if": {
      const test = decide(m, frame, isTruthy(m, evaluate(m, expr.test, frame)), expr.test, [expr.then, expr.otherwise]);
      return m.branch(
        test,
        () => evaluate(m, expr.then, frame, awaited),
        () => evaluate(m, expr.otherwise, frame, awaited),
      );
    }
    case "label": {
      const target = {};
      frame.labels.set(expr.id, target);
      m.landing(target, () => evaluate(m, expr.body, frame));
      return UNDEFINED;
    }
    case "break":
      return m.jump({ kind: "leave", target: frame.labels.get(expr.label), value: NOTHING });
    case "loop":
      return after([], () =>
        repeat(m, { round: () => void evaluate(m, expr.body, frame), decisions: () => frame.decisions }),
      );
    case "each":
      return after([expr.iterable], (iterable) => {
        const round = (item: Value): void => {
          declare(m, frame, expr.item, item);
          evaluate(m, expr.body, frame);
        };
        const lazy = iterable.some(
          ({ alt }) => alt.kind === "ref" && !["list", "table"].includes(m.peek(alt.address)!.kind),
        );
        return lazy
          ? guarded(frame, () => iterate(m, iterable, round, expr.awaits))
          : iterate(m, iterable, round, expr.awaits);
      });
    case "return":
      return m.jump({ kind: "leave", target: frame.env, value: evaluate(m, expr.value, frame, frame.returnIsAwaited) });
    case "throw":
      return after([expr.value], (value) => m.jump({ kind: "throw", value }));
    case "catch":
      return tryCatch(m, expr, frame);
    case "finally":
      return tryFinally(m, expr, frame);
    case "await": {
      const value = evaluate(m, expr.value, frame, true);
      return after([], () => awaitValue(m, value));
    }
    case "yield":
      return after([expr.value], (value) => frame.onYield!(value));
  }
}

/** With `awaited`, nothing happens between the end of `expr` and an `await` of its value. */
export function evaluate(m: Machine, expr: Expr, frame: Frame, awaited = false): Value {
  if (!m.alive) return NOTHING;
  if (m.count.steps++ > m.stepLimit)
    throw new LimitExceeded(`the entry takes more than ${LIMITS.steps} steps to follow`);
  if (m.count.nesting++ > LIMITS.nesting)
    throw new LimitExceeded(`expressions and calls nest more than ${LIMITS.nesting} deep`);
  const value = dispatch(m, expr, frame, awaited);
  m.count.nesting--;
  return m.alive ? value : NOTHING;
}
