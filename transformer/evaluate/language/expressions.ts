// One case for each node of the IR.
//
// Sound because each node is evaluated as JavaScript evaluates it, on values that cover every run, and a node that
// has no model ends the proof if it can be reached.
import type { Argument, Expr, Node } from "../../ir/nodes.js";
import { LimitExceeded, LIMITS } from "../../limit.js";
import { modelAt } from "../../models/format.js";
import { concat } from "../../smt/strings.js";
import { builtinNamed, callValue, construct, invoke } from "../builtins/dispatch.js";
import { repeat } from "../control/loops.js";
import { escapedValue } from "../data/escape.js";
import { cases } from "../data/memory.js";
import { noteMemberOfFunction } from "../door/uses.js";
import { withTypes } from "../effects/adopted/call.js";
import { declareClient, writtenOut } from "../effects/adopted/clients.js";
import { apiFunction, declareEffect, droppedCalls } from "../effects/api.js";
import type { Frame, Machine } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { listOf } from "../values/lists.js";
import type { List, Value } from "../values/types.js";
import { BIGINT, knownText, literal, NOTHING, only, string, UNDEFINED } from "../values/value.js";
import * as classes from "./classes.js";
import { refOf } from "./classes.js";
import { decide, logical } from "./conditions.js";
import { readStore } from "./context.js";
import { isTruthy, toText } from "./convert.js";
import { copyProperties, ownKeys } from "./enumerate.js";
import { guarded, tryCatch, tryFinally } from "./exceptions.js";
import { awaitValue, declare } from "./functions.js";
import { appendAll, checkPattern, iterate } from "./iterate.js";
import { toName, withKey } from "./keys.js";
import { evaluateArguments, newArray, omit } from "./literals.js";
import { assignLocal, readLocal } from "./locals.js";
import { asNamespace } from "./namespaces.js";
import { binary, step, unary } from "./operators.js";
import { privateKey } from "./private-names.js";
import { unknownReceiver } from "./prototypes.js";
import { evaluateProperty, get, lookUp } from "./read.js";
import { define, deleteProperty, set } from "./write.js";

function superGet(m: Machine, expr: Node<"superGet">, [home, self, key]: Value[]): Value {
  const parent = classes.parentOf(m, refOf(home!), expr.isStatic);
  return cases(m, parent, (alt) =>
    alt.kind === "ref"
      ? withKey(m, key!, (each) => evaluateProperty(m, lookUp(m, alt, toName(each), self), self!))
      : get(m, parent, key!),
  );
}

function forEach(m: Machine, expr: Node<"each">, frame: Frame, iterable: Value): void {
  const round = (item: Value): void => {
    declare(m, frame, expr.item, item);
    evaluate(m, expr.body, frame);
  };
  const loop = (): void => iterate(m, iterable, round, expr.awaits);
  // An iterator with code of its own is closed after a `return`.
  const lazy = iterable.some(({ alt }) => alt.kind === "ref" && !["list", "table"].includes(m.peek(alt.address)!.kind));
  if (lazy || expr.awaits) guarded(frame, loop);
  else loop();
}

/** A model need not say on what its library calls the program's functions. */
function receiverAt(m: Machine, { span, receiver }: Node<"call">, callee: Value, self: Value): Value {
  const usesThis = ({ alt }: Value[number]): boolean =>
    alt.kind === "closure" && !!alt.fn.self && !inPrelude(alt.fn.span);
  return !receiver && modelAt(span) && callee.some(usesThis) ? unknownReceiver(m) : self;
}

function keyOn(m: Machine, frame: Frame, object: Value, key: Value): Value {
  // The prelude uses `call` where a real built-in looks up nothing.
  if (!frame.inPrelude) noteMemberOfFunction(m, object, knownText(key));
  return writtenOut(m, object, key);
}

function arrive(m: Machine, expr: Expr): void {
  if ("span" in expr && !inPrelude(expr.span)) m.span = expr.span;
}

function dispatch(m: Machine, expr: Expr, frame: Frame, awaited: boolean): Value {
  /** Evaluates the operands in order, then moves to the node's place and applies `operation`. */
  const after = (operands: readonly Expr[], operation: (...values: Value[]) => Value | void): Value => {
    const values = operands.map((operand) => evaluate(m, operand, frame));
    if (!m.alive) return NOTHING;
    arrive(m, expr);
    return operation(...values) ?? UNDEFINED;
  };
  const argumentsOf = (args: readonly Argument[]): List => {
    const list = evaluateArguments(m, args, frame);
    arrive(m, expr);
    const own = withTypes(list, "types" in expr ? expr.types : undefined);
    if ("isDropped" in expr) droppedCalls.add(own);
    return own;
  };
  switch (expr.kind) {
    case "literal":
      return literal(expr.value);
    case "bigint":
      return BIGINT;
    case "regexp":
      return only({ kind: "regexp", source: expr.pattern, flags: expr.flags });
    case "private":
      return only({ kind: "symbol", key: privateKey(expr) });
    case "local":
      return readLocal(m, frame.env.get(expr.id)!);
    case "global":
      if (!inPrelude(expr.span)) m.globalReads.note(expr.id, expr.span);
      return after([], () => m.semantics.readGlobal(m, expr.id));
    case "builtin":
      return after([], () => builtinNamed(m, expr.name));
    case "intrinsic":
      return only({ kind: "builtin", name: `<${expr.name}>` });
    case "api":
      return apiFunction(expr);
    case "unread":
      m.assumptions.add(`${expr.source} makes no effects (effectFree)`);
      if (!expr.pure) return escapedValue(m);
      m.assumptions.add(`${expr.source} keeps, changes and calls nothing (pure)`);
      return only({ kind: "builtin", name: "<pure>" });
    case "unsupported":
      return after([], () => m.refuse(expr.construct, expr.instead));

    case "block":
      for (const local of expr.locals) declare(m, frame, local);
      return expr.body.reduce<Value>((_, each) => evaluate(m, each, frame), UNDEFINED);
    case "initialize":
    case "assign":
      return assignLocal(m, expr, frame);
    case "assignGlobal":
      return after([expr.value], (value) => {
        m.semantics.writeGlobal(m, expr.id, value);
        return value;
      });

    case "unary":
      return after([expr.operand], (operand) => unary(m, expr.operator, operand));
    case "binary":
      if (expr.operator === "instanceof" && expr.right.kind !== "builtin" && !frame.inPrelude) m.count.classTests++;
      return after([expr.left, expr.right], (left, right) => binary(m, expr.operator, left, right));
    case "logical":
      return logical(m, expr, frame);
    case "step":
      return after([expr.operand], (operand) => step(m, operand, expr.by));
    case "template": {
      const valueOf = (part: Expr): Value => after([part], (value) => value);
      return string(concat(expr.parts.map((part) => toText(m, valueOf(part)))));
    }

    case "array":
      return newArray(m, expr.items, frame, expr);
    case "object": {
      const object = m.newRecord([], m.site(expr, frame.inPrelude));
      for (const member of expr.members) {
        if (member.kind === "spread") after([member.value], (source) => copyProperties(m, refOf(object), source));
        else classes.defineMember(m, refOf(object), member, frame);
      }
      return expr.namespace ? asNamespace(m, object, expr.namespace) : object;
    }
    case "get":
      return after([expr.object, expr.key], (object, key) => get(m, object, keyOn(m, frame, object, key)));
    case "set":
      return after([expr.object, expr.key, expr.value], (object, key, value) => {
        set(m, object, key, value);
        return value;
      });
    case "define":
      return after([expr.object, expr.key, expr.value], (object, key, value) => {
        define(m, object, key, value);
        return value;
      });
    case "delete":
      return after([expr.object, expr.key], (object, key) => {
        deleteProperty(m, object, key);
        return literal(true);
      });
    case "omit":
      return after([expr.object, ...expr.keys], (object, ...keys) =>
        omit(m, object, keys, m.site(expr, frame.inPrelude)),
      );
    case "take":
      return after([expr.iterable], (iterable) => {
        checkPattern(m, expr, iterable);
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
        callValue(m, callee, receiverAt(m, expr, callee, self), argumentsOf(expr.args), awaited),
      );
    case "invoke":
      return after([expr.object, expr.key], (object, key) =>
        invoke(m, object, keyOn(m, frame, object, key), () => argumentsOf(expr.args), awaited),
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
    case "store":
      return after([expr.of], (storage) => readStore(m, storage, expr.type));
    case "effect":
      return after([expr.name, expr.spec], (name, spec) => declareEffect(m, expr, name, spec));
    case "adopt":
      return after([expr.name, expr.spec], (name, spec) => declareClient(m, expr, name, spec));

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
      return after([expr.iterable], (iterable) => forEach(m, expr, frame, iterable));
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
  const value = m.mode.pastObstacles
    ? m.landing(m.mode, () => dispatch(m, expr, frame, awaited))
    : dispatch(m, expr, frame, awaited);
  m.count.nesting--;
  m.mode.script?.watch?.(m, expr, value);
  return m.alive ? value : NOTHING;
}
