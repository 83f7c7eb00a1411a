// What the prelude can do that JavaScript cannot: choose, and wait for ever. See ../prelude/intrinsics.d.ts.
import { floor, within } from "../../smt/arithmetic.js";
import { not } from "../../smt/logic.js";
import { Path } from "../control/path.js";
import { own, waitForever } from "../control/tasks.js";
import { load, resolve } from "../data/memory.js";
import { toNumber } from "../language/convert.js";
import { inPrelude } from "../language/functions.js";
import { type Machine, REGIONS } from "../machine.js";
import { elementsOf } from "../values/lists.js";
import { BOOLEAN } from "../values/shapes.js";
import type { Alt, ListObject, RecordObject, Ref } from "../values/types.js";
import { boolean, knownText, literal, NOTHING, sole, UNDEFINED, when } from "../values/value.js";
import { WHOLE } from "./harmless.js";
import { choose, type Natives } from "./native.js";

/** Takes back a choice. The right one exists, so no run is lost. */
const wrongChoice = (m: Machine): void => m.update({ path: Path.DEAD });

function isIterable(m: Machine, alt: Alt): ReturnType<Machine["coin"]> | boolean {
  if (alt.kind === "data")
    return alt.region === REGIONS.wild || alt.shape.kind === "instance" ? m.coin() : alt.shape.kind !== "record";
  if (alt.kind !== "ref") return alt.kind === "string";
  const object = m.peek(alt.address)!;
  const declares = ({ props, proto }: RecordObject): boolean =>
    props.has(Symbol.iterator) || (proto.kind === "ref" && isIterable(m, proto) === true);
  return object.kind !== "record" || declares(object);
}

export const INTRINSICS: Natives = {
  "<either>": (m) => choose(m, BOOLEAN),
  "<anyIndex>": (m, { arg }) => {
    const index = choose(m, WHOLE);
    m.branch(not(within(floor(toNumber(m, index).real), toNumber(m, arg(0)).real)), () => wrongChoice(m));
    return index;
  },
  "<wrongChoice>": (m) => (wrongChoice(m), NOTHING),
  "<waitForever>": (m) => (waitForever(m), NOTHING),
  "<waitsFor>": (m, { arg }) => {
    const { list } = load(m, sole(arg(0)) as Ref) as ListObject;
    for (const { alt } of elementsOf(list).flat()) if (alt.kind === "promise") own(m, alt);
    return UNDEFINED;
  },
  "<isIterable>": (m, { arg }) => boolean(when(resolve(m, arg(0)), (alt) => isIterable(m, alt))),
  "<isResolver>": (_, { arg }) => {
    const alt = sole(arg(0));
    return literal(alt?.kind === "closure" && inPrelude(alt.fn.span) && alt.fn.name === "fulfil");
  },
  "<unsupported>": (m, { arg }) => m.refuse(knownText(arg(0))!, knownText(arg(1))!),
};
