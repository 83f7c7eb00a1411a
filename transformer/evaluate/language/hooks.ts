// Code that runs when an object is converted, printed or serialised: getters, `toString`, `toJSON` and their kin.
//
// Sound because each one that can be reached is called any number of times, and so is each that its result reaches.
import type { Whole } from "../../../runtime/data-type.js";
import type { GlobalId } from "../../ir/nodes.js";
import { anyNumberOfTimes } from "../control/loops.js";
import { isGetter, nextHavoc } from "../data/escape.js";
import { load } from "../data/memory.js";
import { holdsCode, reach, type Reach } from "../data/reach.js";
import { LOOKS } from "../data/reads.js";
import { inside, lengthOf, unknown } from "../data/unknown.js";
import { isFromOutside, noteLook, noteWhole } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { tabulate } from "../values/lists.js";
import { contentsOf } from "../values/objects.js";
import { ANY } from "../values/shapes.js";
import type { Alt, Closure, HeapObject, Key, Plain, RecordObject, Value } from "../values/types.js";
import { idOf, only } from "../values/value.js";

export const HOOK_NAMES: readonly Key[] = ["toString", "toLocaleString", "valueOf", "toJSON", Symbol.toPrimitive];

interface Hook {
  readonly hook: Closure;
  /** It is the getter of a conversion method, so its result is called too. */
  readonly givesHook: boolean;
}

/** What is called when a stored property is used as a getter or as a method. */
function codeOf(m: Machine, alt: Alt): Alt[] {
  if (alt.kind === "accessor") return alt.get ? [alt.get] : [];
  return alt.kind === "field" ? m.semantics.readGlobal(m, alt.global).map((each) => each.alt) : [alt];
}

/** The functions that looking at `record` may call on it. */
function hooksOf(m: Machine, record: RecordObject): Hook[] {
  const found: Hook[] = [];
  for (let holder: RecordObject | undefined = record; holder;) {
    // A function of the caller's may have been put under such a name.
    for (const name of HOOK_NAMES) noteLook(m, holder.props.get(name) ?? [], LOOKS.called);
    for (const [key, value] of [...holder.props, [HOOK_NAMES[0]!, holder.more?.value ?? []] as const]) {
      const isHook = HOOK_NAMES.includes(key);
      for (const { alt } of value) {
        if (!isHook && !isGetter(m, alt)) continue;
        for (const code of codeOf(m, alt)) {
          if (code.kind === "closure") found.push({ hook: code, givesHook: isHook && isGetter(m, alt) });
          if (code.kind === "token" || code.kind === "builtin")
            m.refuse("an effect or a built-in that is used as a conversion method", "Call it directly.");
        }
      }
    }
    const proto: Plain = holder.proto;
    holder = proto.kind === "ref" ? (m.peek(proto.address) as RecordObject) : undefined;
  }
  return found;
}

function recordOf(m: Machine, alt: Alt): RecordObject | undefined {
  const isRecord = alt.kind === "ref" || (alt.kind === "data" && alt.shape.kind === "record");
  const object = isRecord ? m.reads.ignoring(() => load(m, alt)) : undefined;
  return object?.kind === "record" ? object : undefined;
}

/** What an object holds as data, as opposed to what it inherits from and what its instances do. */
function heldBy(object: HeapObject | undefined): Value[] {
  if (object?.kind !== "record") return object ? contentsOf(object) : [];
  const props = [...object.props].filter(([key]) => !object.class || key !== "prototype");
  return [...props.map(([, value]) => value), object.more?.value ?? []];
}

interface HookCall extends Hook {
  readonly self: Alt;
}

function hookCalls(m: Machine, values: readonly Value[], { alts, addresses }: Reach): HookCall[] {
  const isHeld = (sought: Alt): boolean =>
    [...values, ...[...addresses].flatMap((address) => heldBy(m.peek(address)))]
      .flat()
      .some(({ alt }) => idOf(alt) === idOf(sought));
  return [...alts].flatMap((self) => {
    const record = m.alive ? recordOf(m, self) : undefined;
    if (record?.overridden?.size)
      m.refuse("a conversion of an object whose methods may be overridden", "Convert its fields instead.");
    // A prototype is usually looked at only on behalf of its instances.
    if (!record || (record.site.startsWith("prototype") && !isHeld(self))) return [];
    return hooksOf(m, record).map((hook) => ({ ...hook, self }));
  });
}

export const hasHooks = (m: Machine, value: Value): boolean =>
  hookCalls(m, [value], reach(m, [value], false)).length > 0;

const sameCall = (a: HookCall, b: HookCall): boolean => idOf(a.hook) === idOf(b.hook) && idOf(a.self) === idOf(b.self);

/** The values, and what the fields that they reach now hold. A field may lead back to its holder. */
function withFields(m: Machine, values: readonly Value[]): Value[] {
  const all = [...values];
  const followed = new Set<GlobalId>();
  for (const value of all) {
    for (const alt of reach(m, [value], false).alts) {
      if (alt.kind !== "field" || followed.has(alt.global)) continue;
      followed.add(alt.global);
      all.push(m.semantics.readGlobal(m, alt.global));
    }
  }
  return all;
}

/** How deep hooks may go on making new objects with hooks. */
const MAX_DEPTH = 3;

/** Runs what may run when a built-in looks into the values. Says whether they may do more than hold plain data. */
export const inspect = (m: Machine, values: readonly Value[]): boolean => runHooks(m, values, "converted");

/**
 * The same, for a look of any kind. Without `how`, the door is asked nothing of a caller's objects.
 * `repeating` holds the calls that an enclosing inspection already makes any number of times.
 */
export function runHooks(
  m: Machine,
  values: readonly Value[],
  how?: Whole,
  repeating: readonly HookCall[] = [],
  depth = 0,
): boolean {
  const seen = withFields(m, values);
  if (how) noteWhole(m, seen, how);
  const reached = reach(m, seen, false);
  const { alts, addresses } = reached;
  for (const alt of alts) if (alt.kind === "ambient") m.refuse(alt.construct, alt.instead);
  if ([...addresses].some((address) => m.injected.objects.has(address))) m.injected.everyMember = true;
  const calls = hookCalls(m, seen, reached).filter((call) => !repeating.some((other) => sameCall(call, other)));
  const hasEscaped =
    addresses.has(REGIONS.escaped) ||
    [...addresses].some((address) => m.peek(address)?.escaped.value !== false && address >= 0);
  if (hasEscaped || addresses.has(REGIONS.outside)) nextHavoc(m);
  if (calls.length === 0) return hasEscaped;
  if (depth === MAX_DEPTH) m.refuse("conversion methods that keep making objects to convert", "Convert them by hand.");
  const run = ({ hook, givesHook, self }: HookCall): void => {
    const call = (code: Value): Value => {
      const handle = m.handle();
      const args = tabulate(lengthOf(handle), (at) => unknown(ANY, inside("element", handle, at), REGIONS.frozen));
      return m.call(code, only(self), args);
    };
    const given = call(only(hook));
    const result = givesHook
      ? m.branch(
          m.coin(),
          () => call(given),
          () => given,
        )
      : given;
    // The hook may also have put something new into the values.
    if (m.alive) runHooks(m, [result, ...values], how, [...repeating, ...calls], depth + 1);
  };
  if (m.alive) anyNumberOfTimes(m, () => calls.forEach((call) => m.branch(m.coin(), () => run(call))));
  return true;
}

/** For a built-in that may loop over the values, or read what they inherit. It is not followed into an iterator. */
export function refuseIterators(m: Machine, values: readonly Value[]): void {
  noteWhole(m, values, "searched");
  const isIterator = (alt: Alt): boolean =>
    (alt.kind === "ref" && m.peek(alt.address)!.kind === "generator") || !!recordOf(m, alt)?.props.has(Symbol.iterator);
  if ([...reach(m, values, false).alts].some(isIterator)) {
    m.refuse("an iterator that is handed to a built-in that is not followed", "Spread it into an array first.");
  }
}

/** For a built-in that may call any method of the value. The door does not rule out those of a caller's object. */
export function refuseMethods(m: Machine, name: string, value: Value): void {
  const reached = reach(m, [value], false);
  if (holdsCode(reached) || [...reached.alts].some((alt) => isFromOutside(m, alt)))
    m.refuse(`an object whose methods \`${name}\` may call`, "Pass data, or a built-in's object, that the run makes.");
}
