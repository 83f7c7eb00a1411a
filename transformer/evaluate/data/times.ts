// The time that a Date holds, in a search for one run. A proof knows nothing of it, so none rests on this file.
//
// Such a Date has a region to itself, and its time is the region's stamp, so any other write forgets it.
import { key } from "../../smt/logic.js";
import type { Term } from "../../smt/term.js";
import type { Machine } from "../machine.js";
import { instanceOf } from "../values/shapes.js";
import type { Alt, Data, Num, RegionObject, Value } from "../values/types.js";
import { chooseNumber, flatMap, number, only } from "../values/value.js";
import { noteRead } from "./races.js";
import { PLACES } from "./weak-updates.js";

function timeIn({ op, value, args }: Term): Num | undefined {
  if (op === "key" && value === "time") return { nan: args[0]!, real: args[1]! };
  const [then, otherwise] = op === "ite" ? args.slice(1).map(timeIn) : [];
  return then && otherwise && chooseNumber(args[0]!, then, otherwise);
}

export function timeOf(m: Machine, alt: Alt): Num | undefined {
  if (m.mode.rounds === undefined || alt.kind !== "data" || alt.shape.kind !== "instance") return undefined;
  const region = m.peek(alt.region) as RegionObject | undefined;
  if (alt.shape.name !== "Date" || region?.escaped.value !== false) return undefined;
  noteRead(m, alt.region, PLACES.anyName);
  return timeIn(region.stamp);
}

export function setTime(m: Machine, { region }: Data, { nan, real }: Num): void {
  m.put(region, { ...(m.peek(region) as RegionObject), stamp: key("time", [nan, real]) });
}

export function newDate(m: Machine, time: Num): Value {
  const region = m.allocateRegion(`result ${m.site()}`);
  const date: Data = { kind: "data", shape: instanceOf("Date"), handle: m.handle(), region };
  setTime(m, date, time);
  return only(date);
}

/** With each such Date as its time, for where a number is wanted. */
export function datesAsNumbers(m: Machine, value: Value): Value {
  if (!value.some(({ alt }) => timeOf(m, alt))) return value;
  return flatMap(value, (alt) => {
    const time = timeOf(m, alt);
    return time ? number(time) : only(alt);
  });
}
