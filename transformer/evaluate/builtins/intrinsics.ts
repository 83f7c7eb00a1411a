// What the prelude can do that JavaScript cannot: choose, and wait for ever. See ../prelude/intrinsics.d.ts.
import { floor, within } from "../../smt/arithmetic.js";
import { not } from "../../smt/logic.js";
import { constant, type Term, TRUE } from "../../smt/term.js";
import { Path } from "../control/path.js";
import { own, waitForever } from "../control/tasks.js";
import { cases, load, resolve } from "../data/memory.js";
import { reach } from "../data/reach.js";
import { unknown } from "../data/unknown.js";
import { noteLook } from "../door/uses.js";
import { isNullish, strictEquals, toNumber } from "../language/convert.js";
import { isFunctionName } from "../language/members.js";
import { unary } from "../language/operators.js";
import { unknownReceiver } from "../language/prototypes.js";
import { getKey } from "../language/read.js";
import { type Machine, REGIONS } from "../machine.js";
import { inPrelude } from "../prelude.js";
import { elementsOf } from "../values/lists.js";
import { BOOLEAN, STRING } from "../values/shapes.js";
import type { Alt, ListObject, RecordObject, Ref, Value } from "../values/types.js";
import {
  boolean,
  known,
  knownNumber,
  knownText,
  literal,
  NOTHING,
  only,
  sole,
  UNDEFINED,
  when,
} from "../values/value.js";
import { callHarmless, instance, WHOLE } from "./harmless.js";
import { choose, type Invocation, type Natives } from "./native.js";

/** Node takes any longer one for 1. */
const MAX_DELAY = 2 ** 31 - 1;

/** Takes back a choice. The right one exists, so no run is lost. */
const wrongChoice = (m: Machine): void => m.update({ path: Path.DEAD });

function isIterable(m: Machine, alt: Alt): Term {
  if (alt.kind === "builtin" || alt.kind === "inherited") return m.coin();
  if (alt.kind !== "ref" && alt.kind !== "data") return constant(alt.kind === "string");
  const object = alt.kind === "ref" ? m.peek(alt.address)! : alt.shape;
  if (object.kind === "generator") return constant(!object.closure.fn.async);
  if (object.kind === "instance" || (alt.kind === "data" && alt.region === REGIONS.escaped)) return m.coin();
  return object.kind !== "record" ? TRUE : not(isNullish(getKey(m, only(alt), Symbol.iterator)));
}

function isNotFunction(m: Machine, alt: Alt): Term | boolean {
  if (alt.kind === "closure" || alt.kind === "token") return false;
  if (alt.kind === "builtin") return !isFunctionName(alt.name) && m.coin();
  return not(strictEquals(m, unary(m, "typeof", only(alt)), literal("function")));
}

/** By these Node takes a body for a stream or a blob, and calls its methods. */
const LIVE_BODY = [Symbol.asyncIterator, Symbol.toStringTag];

function bodyText(m: Machine, call: Invocation): Value {
  const isLive = (alt: Alt): boolean =>
    alt.kind === "ref" && LIVE_BODY.some((key) => (m.peek(alt.address) as RecordObject).props?.has(key));
  if ([...reach(m, [call.arg(0)], false).alts].some(isLive))
    return m.refuse("a body that is produced as it is sent", "Collect it into a string or a Buffer first.");
  noteLook(m, call.arg(0), Symbol.toStringTag);
  return callHarmless(m, "Response", { returns: STRING, varies: true, iterates: true }, call);
}

/** When a combinator sees the item settle, in `outcome` if one is given. `Infinity` unless it is known to. */
function endsAt(m: Machine, item: Value, outcome: string | undefined): number {
  const [alt, now] = [sole(item), m.state.time.low];
  if (alt?.kind !== "promise") return outcome === "rejected" ? Infinity : now;
  const ends = alt.settles === TRUE && (!outcome || alt.fulfils === constant(outcome === "fulfilled"));
  return ends ? Math.max(now, alt.time.high) : Infinity;
}

export const INTRINSICS: Natives = {
  "<either>": (m) => choose(m, BOOLEAN),
  "<anyIndex>": (m, { arg }) => {
    const index = choose(m, WHOLE, undefined, [0, 1]);
    m.branch(not(within(floor(toNumber(m, index).real), toNumber(m, arg(0)).real)), () => wrongChoice(m));
    return index;
  },
  "<unknownReceiver>": unknownReceiver,
  "<wrongChoice>": (m) => {
    wrongChoice(m);
    return NOTHING;
  },
  "<fail>": (m) => m.fail(),
  "<mayFail>": (m) => {
    m.mayFail();
    return UNDEFINED;
  },
  "<waitForever>": (m) => {
    waitForever(m);
    return NOTHING;
  },
  "<waitsFor>": (m, { arg }) => {
    const { list } = load(m, sole(arg(0)) as Ref) as ListObject;
    for (const { alt } of elementsOf(list).flat()) if (alt.kind === "promise") own(m, alt);
    return UNDEFINED;
  },
  "<firstInReplay>": (m, { arg }) => {
    if (!m.mode.script) return UNDEFINED;
    const { list } = load(m, sole(arg(0)) as Ref) as ListObject;
    const times = elementsOf(list).map((item) => endsAt(m, item, knownText(arg(1))));
    const soonest = times.reduce((a, b) => Math.min(a, b), Infinity);
    // Of those that settle at once, the first in the list wins.
    return literal(soonest < Infinity ? times.indexOf(soonest) : -1);
  },
  "<pending>": (m) => m.schedule!.pending(),
  "<settle>": (m, { arg }) => {
    // A function that is handed over is tried outside the schedule.
    m.schedule?.settle(arg(0), { fulfils: known(arg(1))?.value === true, value: arg(2) });
    return UNDEFINED;
  },
  "<elapse>": (m, { arg }) => {
    const delay = knownNumber(toNumber(m, arg(0)));
    if (delay === undefined) wrongChoice(m);
    const time = m.schedule!.reserve(delay! >= 1 && delay! <= MAX_DELAY ? Math.trunc(delay!) : 1);
    const future = { settles: TRUE, fulfils: TRUE, value: arg(1), error: NOTHING, time };
    return only({ kind: "promise", identity: m.identity(), ...future, tasks: [] });
  },
  "<isIterable>": (m, { arg }) => cases(m, arg(0), (alt) => boolean(isIterable(m, alt))),
  "<expectFunction>": (m, { arg }) => {
    m.failIf(when(resolve(m, arg(0)), (alt) => isNotFunction(m, alt)));
    return UNDEFINED;
  },
  "<newTimer>": (m, { arg }) => unknown(instance(knownText(arg(0))!), m.handle(), REGIONS.frozen),
  "<newInstance>": (m, { arg }) =>
    unknown(instance(knownText(arg(0))!), m.handle(), m.allocateRegion(`result ${m.site()}`)),
  "<isResolver>": (_, { arg }) => {
    const alt = sole(arg(0));
    return literal(alt?.kind === "closure" && inPrelude(alt.fn.span) && alt.fn.name === "fulfil");
  },
  "<bodyText>": bodyText,
  "<unsupported>": (m, { arg }) => m.refuse(knownText(arg(0))!, knownText(arg(1))!),
};
