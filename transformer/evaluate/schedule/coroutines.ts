// The body of an asynchronous function, as something that can stop at each `await`. Only the nodes around an `await`
// are evaluated here. It serves one run with known values, so no proof rests on it.
import type { Expr, Node } from "../../ir/nodes.js";
import { not } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";
import type { Jump } from "../control/state.js";
import { keyTerm, load, resolve } from "../data/memory.js";
import { isNullish, isTruthy } from "../language/convert.js";
import { declare } from "../language/functions.js";
import type { Frame, Machine } from "../machine.js";
import { knownItems, listOf } from "../values/lists.js";
import { valueAt } from "../values/tables.js";
import type { Value } from "../values/types.js";
import { fillHole, knownText, literal, NOTHING, sole, UNDEFINED } from "../values/value.js";
import { hoisted, waits } from "./operands.js";

/** The run cannot be put on a schedule. It can still be replayed with its tasks evaluated eagerly. */
export class Unschedulable extends Error {}

export interface Settlement {
  readonly fulfils: boolean;
  readonly value: Value;
}

/** It yields what it awaits. */
export type Coroutine<T = Value> = Generator<Value, T, Settlement>;

/** The run is followed no further where its course is not known. */
function decided(m: Machine, condition: Term): boolean {
  if (condition !== TRUE && condition !== FALSE) m.narrow(FALSE);
  return condition === TRUE;
}

/** Goes on from the jumps that `wanted` accepts, if there are any. The machine has only those of this coroutine. */
export function land(m: Machine, wanted: (jump: Jump) => boolean, value = UNDEFINED): Value {
  const taken = m.jumps.filter(wanted);
  m.jumps = m.jumps.filter((jump) => !wanted(jump));
  return taken.length > 0 ? m.resume([...taken, { state: m.state, value }]) : value;
}

/** Reads a collection afresh for each item, as its iterator does. */
function* itemsOf(m: Machine, iterable: Value): Generator<Value> {
  const [alt, text] = [sole(resolve(m, iterable)), knownText(iterable)];
  if (text !== undefined) return yield* [...text].map(literal);
  for (let index = 0; m.alive; index++) {
    const object = alt?.kind === "ref" ? load(m, alt) : undefined;
    if (object?.kind === "generator" || object?.kind === "record") throw new Unschedulable();
    const items =
      object?.kind === "list" ? knownItems(object.list) : object?.kind === "table" && knownItems(object.keys);
    if (!items) return m.narrow(FALSE);
    const item = items[index];
    if (!item) return;
    if (object?.kind !== "table") yield fillHole(item, UNDEFINED);
    else if (sole(item)?.kind !== "hole")
      yield object.of === "Set" ? item : m.newList(listOf([item, valueAt(object, keyTerm(m, item))]), "entry");
  }
}

function* guardedBody(m: Machine, expr: Node<"catch" | "finally">, frame: Frame): Coroutine {
  const value = yield* resumable(m, expr.body, frame);
  const [jump] = m.jumps;
  if (jump && !decided(m, jump.state.path.term)) return NOTHING;
  if (expr.kind === "catch") {
    if (jump?.kind !== "throw") return value;
    declare(
      m,
      frame,
      expr.error,
      land(m, () => true),
    );
    return yield* resumable(m, expr.handler, frame);
  }
  land(m, () => true);
  yield* resumable(m, expr.cleanup, frame);
  return jump ? m.jump(jump) : value;
}

export function* resumable(m: Machine, expr: Expr, frame: Frame): Coroutine {
  if (!m.alive || !waits(expr)) return m.semantics.evaluate(m, expr, frame);
  m.count.steps++;
  switch (expr.kind) {
    case "await": {
      const awaited = yield* resumable(m, expr.value, frame);
      if (!m.alive) return NOTHING;
      const { fulfils, value } = yield awaited;
      m.mode.script?.watch?.(m, expr, fulfils ? value : NOTHING);
      return fulfils ? value : m.jump({ kind: "throw", value });
    }
    case "block": {
      let value = UNDEFINED;
      for (const local of expr.locals) declare(m, frame, local);
      for (const each of expr.body) value = yield* resumable(m, each, frame);
      return value;
    }
    case "if": {
      const test = yield* resumable(m, expr.test, frame);
      return yield* resumable(m, m.alive && decided(m, isTruthy(m, test)) ? expr.then : expr.otherwise, frame);
    }
    case "logical": {
      const left = yield* resumable(m, expr.left, frame);
      const holds = m.alive && decided(m, expr.operator === "??" ? not(isNullish(left)) : isTruthy(m, left));
      return holds === (expr.operator === "&&") ? yield* resumable(m, expr.right, frame) : left;
    }
    case "label": {
      const target = {};
      frame.labels.set(expr.id, target);
      yield* resumable(m, expr.body, frame);
      land(m, (jump) => jump.target === target);
      return UNDEFINED;
    }
    case "loop":
      while (m.alive && decided(m, m.state.path.term)) yield* resumable(m, expr.body, frame);
      return NOTHING;
    case "each": {
      if (expr.awaits) throw new Unschedulable();
      const iterable = yield* resumable(m, expr.iterable, frame);
      for (const item of m.alive ? itemsOf(m, iterable) : []) {
        declare(m, frame, expr.item, item);
        yield* resumable(m, expr.body, frame);
      }
      return UNDEFINED;
    }
    case "catch":
    case "finally":
      return yield* guardedBody(m, expr, frame);
    default: {
      const { operands, rest } = hoisted(expr);
      if (waits(rest)) throw new Unschedulable();
      for (const [id, operand] of operands) {
        frame.env.set(id, yield* resumable(m, operand, frame));
        if (m.alive && expr.kind === "invoke" && operand === expr.object)
          m.failIf(isNullish(frame.env.get(id) as Value));
      }
      return m.semantics.evaluate(m, rest, frame);
    }
  }
}
