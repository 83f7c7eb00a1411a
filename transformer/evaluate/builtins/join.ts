// `Array.prototype.join`, on primitives: exactly, where they are few, and otherwise with a bound on the length.
import { le, lt, multiply, offset, within } from "../../smt/arithmetic.js";
import { and, eq, implies, ite } from "../../smt/logic.js";
import { concat, EMPTY, length } from "../../smt/strings.js";
import { constant, define, type Term, ZERO } from "../../smt/term.js";
import { cases, load } from "../data/memory.js";
import { isNullish, isPrimitive, textOfPrimitive } from "../language/convert.js";
import type { Machine } from "../machine.js";
import { at, elementsOf } from "../values/lists.js";
import { STRING } from "../values/shapes.js";
import type { List, ListObject, Value } from "../values/types.js";
import { fillHole, knownText, only, sole, string, UNDEFINED } from "../values/value.js";
import { isList } from "./arrays.js";
import { callHarmless } from "./harmless.js";
import type { Native } from "./native.js";

const MAX_PARTS = 30;

const isText = (item: Value): boolean =>
  item.every(({ alt }) => alt.kind === "hole" || (isPrimitive(alt) && alt.kind !== "symbol"));

function textOf(m: Machine, element: Value): Term {
  const item = fillHole(element, UNDEFINED);
  return ite(isNullish(item), EMPTY, textOfPrimitive(m, item));
}

function exactly(m: Machine, list: List, separator: string): Value {
  const parts = list.items.map((item, i) =>
    ite(lt(constant(i), list.length), concat([constant(i > 0 ? separator : ""), textOf(m, item)]), EMPTY),
  );
  return string(concat(parts));
}

/** That `text` is no longer than if every element were the longest. */
function fits(m: Machine, text: Term, list: List, separator: string): Term {
  const longest = m.fresh("longest", "Int");
  const each = offset(length(textOf(m, at(list, longest))), separator.length);
  const most = offset(multiply(list.length, each), -separator.length);
  return ite(lt(ZERO, list.length), and(within(longest, list.length), le(length(text), most)), eq(text, EMPTY));
}

export const join: Native = (m, call) =>
  cases(m, call.self, (alt) => {
    const list = isList(m, alt) ? (load(m, alt) as ListObject).list : undefined;
    const separator = sole(call.arg(0))?.kind === "undefined" ? "," : knownText(call.arg(0));
    const isPlain = list && separator !== undefined && elementsOf(list).every(isText);
    if (isPlain && alt.kind === "ref" && !list.rest && list.items.length <= MAX_PARTS)
      return exactly(m, list, separator);
    const joined = callHarmless(m, "Array.prototype.join", { returns: STRING }, { ...call, self: only(alt) });
    const text = sole(joined);
    // Unless it is a constant, it is read off a handle that was made for this call.
    if (isPlain && m.alive && text?.kind === "string" && text.term.symbol)
      define(text.term.args[0]!, implies(m.state.path.term, fits(m, text.term, list, separator)), { depth: 1 });
    return joined;
  });
