// New arrays, argument lists and the `...rest` of an object pattern.
import type { Argument } from "../../ir/nodes.js";
import { lt } from "../../smt/arithmetic.js";
import { constant } from "../../smt/term.js";
import type { Frame, Machine } from "../machine.js";
import { capacity, listOf, push } from "../values/lists.js";
import type { List, ListObject, Value } from "../values/types.js";
import { HOLE, knownText, NOTHING } from "../values/value.js";
import { refOf } from "./classes.js";
import { isNullish } from "./convert.js";
import { copyProperties } from "./enumerate.js";
import { appendAll } from "./iterate.js";
import { deleteProperty } from "./write.js";

export function newArray(
  m: Machine,
  items: readonly (Argument | { kind: "hole" })[],
  frame: Frame,
  node: object,
): Value {
  const array = m.newList(listOf([]), m.site(node, frame.inPrelude));
  const { address } = refOf(array);
  for (const item of items) {
    const value =
      item.kind === "hole" ? HOLE : m.semantics.evaluate(m, item.kind === "spread" ? item.value : item, frame);
    if (!m.alive) return NOTHING;
    const object = m.peek(address) as ListObject;
    if (item.kind === "spread") appendAll(m, refOf(array), value);
    else m.put(address, { ...object, list: push(object.list, value) });
  }
  return array;
}

/** A call with many more arguments than this overflows the stack. */
const SAFE_ARGUMENTS = 2 ** 15;

export function evaluateArguments(m: Machine, args: readonly Argument[], frame: Frame): List {
  if (args.every((arg) => arg.kind !== "spread")) return listOf(args.map((arg) => m.semantics.evaluate(m, arg, frame)));
  const array = newArray(m, args, frame, args);
  if (!m.alive) return listOf([]);
  const { list } = m.peek(refOf(array).address) as ListObject;
  if (capacity(list) > SAFE_ARGUMENTS) m.branch(lt(constant(SAFE_ARGUMENTS), list.length), () => m.mayFail());
  return list;
}

export function omit(m: Machine, source: Value, keys: readonly Value[], site: string): Value {
  m.failIf(isNullish(source));
  const rest = m.newRecord([], site);
  const known = keys.map((key) => knownText(key)).filter((key) => key !== undefined);
  copyProperties(m, refOf(rest), source, known);
  for (const key of keys) if (knownText(key) === undefined) deleteProperty(m, rest, key);
  return rest;
}
