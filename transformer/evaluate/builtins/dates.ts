// Dates in a search for one run, which takes the time zone to be UTC. To a proof they are arbitrary (instances.ts).
import { abs, le, truncate } from "../../smt/arithmetic.js";
import { not, or } from "../../smt/logic.js";
import { textOf } from "../../smt/strings.js";
import { applyNamed, constant, FALSE, type Term, ZERO } from "../../smt/term.js";
import { cases, disturb } from "../data/memory.js";
import { newDate, setTime, timeOf } from "../data/times.js";
import { INSTANCE_STATE } from "../language/write.js";
import type { Machine } from "../machine.js";
import { knownItems } from "../values/lists.js";
import type { Alt, Data, List, Num, Value } from "../values/types.js";
import { integer, known, knownNumber, literal, number, numeral, type Primitive, sole } from "../values/value.js";
import { HARMLESS_NATIVES, WHOLE } from "./harmless.js";
import { choose, type Native, type Natives } from "./native.js";

/** The last instant that a Date can hold. */
const END_OF_TIME = 8.64e15;
/** The function from a string to its time. A witness spells such a string as that time. */
export const PARSED_DATE = "parsed date";
const YEAR_2100 = Date.UTC(2100);
const IN_ANY_ZONE = /^\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?$/;

const now = (m: Machine): Value =>
  choose(m, WHOLE, () => integer(m.fresh("now", "Int", { low: 0, high: END_OF_TIME })));

function parse(m: Machine, text: Term): Num {
  const exact = textOf(text);
  if (exact !== undefined && (IN_ANY_ZONE.test(exact) || Number.isNaN(Date.parse(exact))))
    return numeral(Date.parse(exact));
  const real = applyNamed(PARSED_DATE, "Int", [text], { low: 0, high: YEAR_2100 });
  // So that the string is a date even if nothing that the search asks depends on which.
  m.trace.push({ kind: "choice", site: PARSED_DATE, value: integer(real), ...m.here() });
  return { nan: FALSE, real };
}

function clip(time: Num): Num {
  const exact = knownNumber(time);
  if (exact !== undefined) return numeral(new Date(exact).getTime());
  return { nan: or(time.nan, not(le(abs(time.real), constant(END_OF_TIME)))), real: truncate(time.real) };
}

function timeFrom(m: Machine, alt: Alt): Num | undefined {
  return alt.kind === "string" ? parse(m, alt.term) : alt.kind === "number" ? clip(alt) : timeOf(m, alt);
}

function knownArguments(args: List): Primitive[] | undefined {
  const values = knownItems(args)?.map(known);
  return values?.every((each) => each !== undefined) ? values.map(({ value }) => value) : undefined;
}

/** Where `exactly` has no answer, the result is arbitrary. */
function inASearch(name: string, exactly: (...call: Parameters<Native>) => Value | undefined): Natives {
  return { [name]: (m, call) => (m.mode.rounds !== undefined && exactly(m, call)) || HARMLESS_NATIVES[name]!(m, call) };
}

export const DATE_NATIVES: Natives = {
  "Date.now": now,
  ...inASearch("new Date", (m, call) => {
    if (call.args.length === ZERO) return newDate(m, sole(now(m)) as Num);
    if (knownItems(call.args)?.length !== 1) return undefined;
    return cases(m, call.arg(0), (alt) => {
      const time = timeFrom(m, alt);
      return time ? newDate(m, time) : HARMLESS_NATIVES["new Date"]!(m, call);
    });
  }),
  ...inASearch("Date.parse", (m, { arg }) => {
    const text = sole(arg(0));
    return text?.kind === "string" ? number(parse(m, text.term)) : undefined;
  }),
  ...inASearch("Date.UTC", (_, { args }) => {
    const values = knownArguments(args);
    return values && literal(Date.UTC(...(values as [number])));
  }),
};

/** Nothing if the answer is not known. */
export function callDateMethod(m: Machine, date: Data, name: string, args: List): Value | undefined {
  const time = timeOf(m, date);
  if (time && (name === "getTime" || name === "valueOf")) return number(time);
  const [exact, values] = [time && knownNumber(time), knownArguments(args)];
  const inUtc = name.replace(/^([gs]et)(?!UTC|Time)/, "$1UTC");
  if (exact === undefined || !values || !/^(?:[gs]etUTC|setTime$|to(?:ISOString|UTCString|JSON)$)/.test(inUtc))
    return undefined;
  const native = new Date(exact);
  const method: unknown = Reflect.get(native, inUtc);
  if (typeof method !== "function") return undefined;
  if (name === "toISOString" && Number.isNaN(exact)) return m.fail();
  const result = literal(method.apply(native, values));
  if (name.startsWith("set")) {
    disturb(m, date, [[INSTANCE_STATE]]);
    setTime(m, date, numeral(native.getTime()));
  }
  return result;
}
