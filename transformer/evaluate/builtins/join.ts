// `Array.prototype.join`, exactly, where the array is a known number of primitives.
import { lt } from "../../smt/arithmetic.js";
import { ite } from "../../smt/logic.js";
import { concat, EMPTY } from "../../smt/strings.js";
import { constant } from "../../smt/term.js";
import { cases, load } from "../data/memory.js";
import { isNullish, isPrimitive, textOfPrimitive } from "../language/convert.js";
import { STRING } from "../values/shapes.js";
import type { Value } from "../values/types.js";
import { knownText, only, sole, string } from "../values/value.js";
import { callHarmless } from "./harmless.js";
import type { Native } from "./native.js";

const MAX_PARTS = 30;

const isText = (item: Value): boolean => item.every(({ alt }) => isPrimitive(alt) && alt.kind !== "symbol");

export const join: Native = (m, call) =>
  cases(m, call.self, (alt) => {
    const object = alt.kind === "ref" ? load(m, alt) : undefined;
    const list = object?.kind === "list" && !object.list.rest ? object.list : undefined;
    const separator = sole(call.arg(0))?.kind === "undefined" ? "," : knownText(call.arg(0));
    if (!list || separator === undefined || list.items.length > MAX_PARTS || !list.items.every(isText)) {
      return callHarmless(m, "Array.prototype.join", { returns: STRING }, { ...call, self: only(alt) });
    }
    const parts = list.items.map((item, i) => {
      const text = ite(isNullish(item), EMPTY, textOfPrimitive(m, item));
      return ite(lt(constant(i), list.length), concat([constant(i > 0 ? separator : ""), text]), EMPTY);
    });
    return string(concat(parts));
  });
