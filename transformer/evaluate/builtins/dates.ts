// Dates. A search for one run takes the time zone to be UTC, and follows them through their methods. A proof knows only
// the time that one is made with, and the times that are the same in every zone.
//
// Sound because that is a fact about what `getTime` gives in the Date's first state, which any write ends (instances.ts).
import { abs, le, truncate } from "../../smt/arithmetic.js";
import { and, key, not, or } from "../../smt/logic.js";
import { length, matches, textOf } from "../../smt/strings.js";
import { applyNamed, constant, define, FALSE, type Term, ZERO } from "../../smt/term.js";
import { cases, disturb } from "../data/memory.js";
import { newDate, setTime, timeOf } from "../data/times.js";
import { inside, unknown } from "../data/unknown.js";
import { INSTANCE_STATE } from "../language/write.js";
import { type Machine, REGIONS, WHILE_LOADING } from "../machine.js";
import { knownItems } from "../values/lists.js";
import { same } from "../values/numbers.js";
import { NUMBER } from "../values/shapes.js";
import type { Alt, Data, List, Num, Value } from "../values/types.js";
import { integer, known, knownNumber, literal, number, numeral, type Primitive, sole } from "../values/value.js";
import { HARMLESS_NATIVES, WHOLE } from "./harmless.js";
import { choose, type Native, type Natives } from "./native.js";

/** The last instant that a Date can hold. */
const END_OF_TIME = 8.64e15;
/** The function from a string to its time. A witness spells such a string as that time. */
export const PARSED_DATE = "parsed date";
export const SOME_DAY = Date.UTC(2030, 0, 15, 12);
const YEAR_2100 = Date.UTC(2100);
const ISO_DATE = "ISO date";
const STANDARD = /^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{3})?)?Z)?$/;
const IN_ANY_ZONE = /^\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?$/;

const now = (m: Machine): Value =>
  choose(m, WHOLE, () => integer(m.fresh("now", "Int", { low: 0, high: END_OF_TIME })), [SOME_DAY]);

function parse(m: Machine, text: Term): Num {
  const exact = textOf(text);
  if (text.symbol?.name === ISO_DATE) return { nan: FALSE, real: text.args[0]! };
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

/** What `getTime` gives in this state of a Date. */
export const timeInState = (state: Term): Num =>
  sole(unknown(NUMBER, inside("result", state, key("getTime")), REGIONS.frozen)) as Num;

/** What `toISOString` gives, if it does not throw. */
export function isoDate({ real }: Num): Term {
  const law = (text: Term): Term =>
    and(matches(text, "/^[-+0-9T:]+\\.\\d\\d\\dZ$"), le(constant(24), length(text)), le(length(text), constant(27)));
  return applyNamed(ISO_DATE, "String", [real], { law, ofNumbers: true });
}

/** The time of a number, or of a string whose reading the language lays down. */
function certainTime(value: Value): Num | undefined {
  const alt = sole(value);
  if (alt?.kind !== "string") return alt?.kind === "number" ? clip(alt) : undefined;
  if (alt.term.symbol?.name === ISO_DATE) return { nan: FALSE, real: alt.term.args[0]! };
  const text = textOf(alt.term) ?? "";
  const time = STANDARD.test(text) ? Date.parse(text) : NaN;
  // Engines differ on a day that its month lacks.
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text.slice(0, 10)) ? numeral(time) : undefined;
}

const anyDate: Native = (m, call) => {
  const time = knownItems(call.args)?.length === 1 ? certainTime(call.arg(0)) : undefined;
  const date = HARMLESS_NATIVES["new Date"]!(m, call);
  const made = sole(date);
  // One that is made as a module loads may have been set by the time of the run.
  if (time && made?.kind === "data" && m.effectsForbidden !== WHILE_LOADING)
    define(made.handle, same(timeInState(inside("during", made.handle, ZERO)), time), { depth: 1 });
  return date;
};

const anyParsed: Native = (m, call) => {
  const time = knownItems(call.args)?.length === 1 && sole(call.arg(0))?.kind === "string" && certainTime(call.arg(0));
  return time ? number(time) : HARMLESS_NATIVES["Date.parse"]!(m, call);
};

/** Where `exactly` has no answer, the result is as in a proof. */
const inASearch =
  (otherwise: Native, exactly: (...call: Parameters<Native>) => Value | undefined): Native =>
  (m, call) =>
    (m.mode.rounds !== undefined && exactly(m, call)) || otherwise(m, call);

export const DATE_NATIVES: Natives = {
  "Date.now": now,
  "new Date": inASearch(anyDate, (m, call) => {
    if (call.args.length === ZERO) return newDate(m, sole(now(m)) as Num);
    if (knownItems(call.args)?.length !== 1) return undefined;
    return cases(m, call.arg(0), (alt) => {
      const time = timeFrom(m, alt);
      return time ? newDate(m, time) : HARMLESS_NATIVES["new Date"]!(m, call);
    });
  }),
  "Date.parse": inASearch(anyParsed, (m, { arg }) => {
    const text = sole(arg(0));
    return text?.kind === "string" ? number(parse(m, text.term)) : undefined;
  }),
  "Date.UTC": (m, call) => {
    const values = knownArguments(call.args);
    return values ? literal(Date.UTC(...(values as [number]))) : HARMLESS_NATIVES["Date.UTC"]!(m, call);
  },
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
