// `try`, `catch` and `finally`.
//
// Sound because every jump out of the body is taken up by the handler, or passed on after the clean-up has run.
import type { Node } from "../../ir/nodes.js";
import { gather, type Jump } from "../control/state.js";
import type { Frame, Machine } from "../machine.js";
import type { Value } from "../values/types.js";
import { declare } from "./functions.js";

/** Runs `body` where a `return` is not the last thing that the function does. */
export function guarded(frame: Frame, body: () => Value | void): Value | void {
  const { returnIsAwaited } = frame;
  frame.returnIsAwaited = false;
  const value = body();
  frame.returnIsAwaited = returnIsAwaited;
  return value;
}

export function tryCatch(m: Machine, { body, error, handler }: Node<"catch">, frame: Frame): Value {
  const caught = (jump: Jump): boolean => jump.kind === "throw" && !jump.closing;
  const { normal, jumps } = m.intercept(caught, () => guarded(frame, () => m.semantics.evaluate(m, body, frame)));
  const thrown = m.resume(jumps);
  if (m.alive) declare(m, frame, error, thrown);
  const value = m.semantics.evaluate(m, handler, frame);
  return m.resume([{ state: m.state, value }, normal]);
}

export function tryFinally(m: Machine, { body, cleanup }: Node<"finally">, frame: Frame): Value {
  const { normal, jumps } = m.intercept(
    (jump) => jump.kind !== "stall",
    () => guarded(frame, () => m.semantics.evaluate(m, body, frame)),
  );
  for (const jump of gather(jumps)) {
    m.state = jump.state;
    const onYield = (): void =>
      void m.refuse("a `yield` in the `finally` block of a generator that is left early", "Move it out of `finally`.");
    const overriding = m.intercept(
      (each) => !!jump.closing && each.kind !== "stall",
      () => m.semantics.evaluate(m, cleanup, jump.closing ? { ...frame, onYield } : frame),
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
  m.semantics.evaluate(m, cleanup, frame);
  return normal.value;
}
