// Code that runs when an object is converted, printed or serialised: getters, `toString`, `toJSON` and their kin.
//
// Sound because each one that can be reached is called any number of times, and so is each that its result reaches.
import { anyNumberOfTimes } from "../control/loops.js";
import { nextEpoch } from "../data/escape.js";
import { load } from "../data/memory.js";
import { reach } from "../data/reach.js";
import { type Machine, REGIONS } from "../machine.js";
import { listOf } from "../values/lists.js";
import { ANY } from "../values/shapes.js";
import type { Alt, Closure, Key, Plain, RecordObject, Value } from "../values/types.js";
import { only } from "../values/value.js";
import { unknown } from "../data/unknown.js";

const HOOK_NAMES: readonly Key[] = ["toString", "toLocaleString", "valueOf", "toJSON", Symbol.toPrimitive];

/** The functions that looking at `record` may call on it. */
function hooksOf(m: Machine, record: RecordObject): Closure[] {
  const found: Closure[] = [];
  for (let holder: RecordObject | undefined = record; holder;) {
    for (const [key, value] of [...holder.props, [HOOK_NAMES[0]!, holder.more?.value ?? []] as const]) {
      for (const { alt } of value) {
        if (alt.kind === "accessor" && alt.get) found.push(alt.get);
        if (alt.kind === "closure" && HOOK_NAMES.includes(key)) found.push(alt);
        if (alt.kind === "token" && HOOK_NAMES.includes(key))
          m.refuse("an effect that is used as a conversion method", "Call it directly.");
      }
    }
    const proto: Plain = holder.proto;
    holder = proto.kind === "ref" ? (m.peek(proto.address) as RecordObject) : undefined;
  }
  return found;
}

function recordOf(m: Machine, alt: Alt): RecordObject | undefined {
  const object = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "record") ? load(m, alt) : undefined;
  // A prototype is not looked at for itself, only on behalf of its instances.
  return object?.kind === "record" && !object.site.startsWith("prototype") ? object : undefined;
}

/** Runs what may run when a built-in looks into the values. Says whether they may do more than hold plain data. */
export function inspect(m: Machine, values: readonly Value[], running: readonly Closure["fn"][] = []): boolean {
  const { alts, addresses } = reach(m, values, false);
  const calls: [hook: Closure, self: Alt][] = [];
  for (const alt of alts) {
    if (alt.kind === "ambient") m.refuse(alt.construct, alt.instead);
    if (alt.kind === "field") inspect(m, [m.semantics.readGlobal(m, alt.global)], running);
    const record = m.alive ? recordOf(m, alt) : undefined;
    if (record?.overridden?.size)
      m.refuse("a conversion of an object whose methods may be overridden", "Convert its fields instead.");
    for (const hook of record ? hooksOf(m, record) : []) if (!running.includes(hook.fn)) calls.push([hook, alt]);
  }
  const wild =
    addresses.has(REGIONS.wild) ||
    [...addresses].some((address) => m.peek(address)?.escaped.value !== false && address >= 0);
  if (wild || addresses.has(REGIONS.outside)) nextEpoch(m);
  if (calls.length === 0) return wild;
  anyNumberOfTimes(m, () => {
    for (const [hook, self] of calls) {
      const hint = listOf([unknown(ANY, m.handle(), REGIONS.frozen)]);
      m.branch(m.coin(), () => void inspect(m, [m.call(only(hook), only(self), hint)], [...running, hook.fn]));
    }
  });
  return true;
}
