// Hands values to code that is not read.
//
// Sound because nothing is known afterwards of anything that can be reached from them, and every function among
// them is evaluated in that state, on arbitrary arguments, to see that it cannot act however it is called.
import type { GlobalId } from "../../ir/nodes.js";
import { type Term, TRUE } from "../../smt/term.js";
import { extendsUnread } from "../language/unread-parent.js";
import { type Machine, REGIONS } from "../machine.js";
import { tabulate } from "../values/lists.js";
import type { Address, Alt, Closure, RecordObject, Value } from "../values/types.js";
import { only, UNDEFINED } from "../values/value.js";
import { ESCAPE, noteWrite } from "./races.js";
import { reach } from "./reach.js";
import { inside, lengthOf } from "./unknown.js";

export const HANDED_OVER =
  "from a function that is returned, stored outside the run or handed to code that is not read";
const KEEP_IT_HERE = "Call the effect from the entry's own code, and hand over only data.";

export const escapedValue = (m: Machine): Value => only({ kind: "any", handle: m.handle(), region: REGIONS.escaped });

/** Code that the prover does not follow may have run. */
export function nextHavoc(m: Machine): void {
  m.update({ havoc: m.lose(m.handle(), "where other code may run and change it", { isHavoc: true }) });
  m.writeLog.push(REGIONS.outside);
  const assigned = m.peek(m.assigned) as RecordObject;
  if (assigned.props.size > 0) m.put(m.assigned, { ...assigned, props: new Map() });
}

export function markEscaped(m: Machine, address: Address): void {
  if (address === REGIONS.shared) m.refinements.add(m.refinements.flags, "sharedWrites");
  // What was there before the run may have been passed to it as well.
  if (address === REGIONS.outside) markEscaped(m, m.parameters);
  const object = address < 0 ? undefined : m.state.heap.get(address);
  if (!object || object.escaped === TRUE) return;
  if (object.kind === "cell" && !object.mutable && object.value.every(({ alt }) => alt.kind !== "unset")) return;
  noteWrite(m, address, ESCAPE);
  m.lose(address, "where it is handed to code that is not read, or stored outside the run");
  m.put(address, { ...object, escaped: TRUE });
}

/** Calls a function as unread code might. Nothing is known of what it captured, so one call stands for any. */
function tryOut(m: Machine, closure: Closure): void {
  if (m.onTrial.has(closure.identity)) return;
  m.onTrial.add(closure.identity);
  const handle = m.handle();
  const element = (index: Term): Value =>
    only({ kind: "any", handle: inside("element", handle, index), region: REGIONS.escaped });
  const { trace } = m.aside(m.here(), HANDED_OVER, () => {
    nextHavoc(m);
    const { normal, jumps } = m.intercept(
      (jump) => jump.kind === "throw",
      () => m.call(only(closure), escapedValue(m), tabulate(lengthOf(handle), element), true),
    );
    const result = m.resume([...jumps, normal]);
    if (m.alive) escape(m, result);
  });
  m.onTrial.delete(closure.identity);
  m.trace.push(...trace);
}

function refuseIfItActs(m: Machine, alt: Alt): void {
  if (alt.kind === "ambient" && !m.seesAsData(alt)) m.refuse(alt.construct, alt.instead);
  if (alt.kind === "closure" && alt.fn.generator) m.refuse("a generator function that is handed over", KEEP_IT_HERE);
  if (alt.kind === "token")
    m.refuse("an effect that is returned, stored outside the run or handed to code that is not read", KEEP_IT_HERE);
  // Only a loop of the run's own is followed into a generator's body.
  if (alt.kind === "ref" && m.peek(alt.address)?.kind === "generator") {
    m.refuse("a generator that is kept or handed over", "Spread it into an array first.");
  }
}

/** A parent that is not read has had the object since it was made, and is assumed to leave its members alone. */
function handOverInjected(m: Machine, address: Address): void {
  m.injected.everyMember = true;
  if (!extendsUnread(m, m.peek(address) as RecordObject))
    m.refinements.add(m.refinements.handed, m.injected.objects.get(address)!);
}

export const isGetter = (m: Machine, alt: Alt): boolean =>
  alt.kind === "accessor" ? !!alt.get : alt.kind === "field" && !!m.program.global(alt.global).isGetter;

/** A field may lead back to its holder, so each is followed once. */
function handOver(m: Machine, values: Value[], followed: Set<GlobalId>): void {
  const { addresses, alts } = reach(m, values);
  for (const address of addresses) markEscaped(m, address);
  for (const address of addresses) if (m.injected.objects.has(address)) handOverInjected(m, address);
  if ([...alts].some((alt) => isGetter(m, alt))) m.refinements.add(m.refinements.flags, "escapedGetters");
  for (const alt of alts) {
    refuseIfItActs(m, alt);
    if (alt.kind === "field" && !followed.has(alt.global))
      handOver(m, [m.semantics.readGlobal(m, alt.global)], followed.add(alt.global));
  }
  for (const alt of alts) if (alt.kind === "closure" && m.alive) tryOut(m, alt);
}

export function escape(m: Machine, ...values: Value[]): Value {
  handOver(m, values, new Set());
  return UNDEFINED;
}

/** A call of a function from `effectFree` code, or of one that such code may have put there. */
export function callUnread(m: Machine, ...handed: Value[]): Value {
  escape(m, ...handed);
  nextHavoc(m);
  m.mayFail();
  const handle = m.lose(m.handle(), "where it comes from code that is not read");
  return only({ kind: "any", handle, region: REGIONS.escaped });
}
