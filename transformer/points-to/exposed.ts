// What another package could change: all that can be reached from an export, or from what its functions return.
// The door also watches whatever holds code, so that no write which the index has missed can make a run act unseen.
import type { Global } from "../ir/program.js";
import { reachable } from "../reachable.js";
import type { Analysis } from "./analysis.js";
import type { Thing } from "./graph.js";
import { isModelInstance } from "./models.js";

const CHANGEABLE = ["record", "array", "set", "map", "parsed", "native", "regexp", "instance", "promise"];
const CODE = ["function", "class", "instance"];
const LIBRARIES = ["native", "unread", "unknown", "api", "promise", "regexp", "builtin"];

const partsOf = (thing: Thing): Thing[] =>
  isModelInstance(thing) ? [] : [thing.loose, ...thing.fields.values()].flatMap(({ things }) => things);

const heldBy = (things: Iterable<Thing>): Set<Thing> =>
  reachable(things, (thing) => (thing.kind === "class" ? [] : partsOf(thing)));

const argumentsOf = ({ signature }: Thing): Thing[] =>
  signature ? [...signature.params, ...(signature.rest ? [signature.rest] : [])].flatMap(({ things }) => things) : [];

/** What the program passes to a function stands for what another package might: its callbacks, and objects to fill. */
const handedBack = (fn: Thing): Thing[] =>
  [...heldBy(argumentsOf(fn))].flatMap((given) => (given.writes.size > 0 ? partsOf(given) : argumentsOf(given)));

export function exposedThings({ modules, heap }: Analysis): Set<Thing> {
  return reachable([...modules.things, ...heap.lent.things], (thing) => [
    ...partsOf(thing),
    ...(thing.signature?.result.things ?? []),
    ...handedBack(thing),
    ...(thing.inherits?.things ?? []),
    ...(thing.parts ? [thing.parts.prototype, thing.parts.instance] : []),
  ]);
}

const isChangeable = (thing: Thing): boolean =>
  CHANGEABLE.includes(thing.kind) && !thing.protection && !isModelInstance(thing);
const isOpen = (thing: Thing, exposed: Set<Thing>): boolean => exposed.has(thing) && isChangeable(thing);

/** Whether another package could change what a promise among them gives, which the door cannot see. */
export const exposesPromised = (things: Iterable<Thing>, exposed: Set<Thing>): boolean =>
  [...heldBy([...heldBy(things)].filter(({ kind }) => kind === "promise").flatMap(partsOf))].some(
    (thing) => thing.kind !== "promise" && isOpen(thing, exposed),
  );

/** Whether another package could give a property to a function that is among `things`, or that they hold. */
export const exposesFunction = (things: Iterable<Thing>, exposed: Set<Thing>): boolean =>
  [...heldBy(things)].some((thing) =>
    thing.kind === "class" ? exposed.has(thing.parts!.prototype) : thing.kind === "function" && exposed.has(thing),
  );

/** How much of a constant that holds `things` the door must watch. */
export function exposureOf(things: Iterable<Thing>, exposed: Set<Thing>): Global["exposed"] {
  const [first] = things;
  // An instance leads to its class.
  if (first?.kind === "class") return "members";
  const held = [...heldBy(things)];
  const holdsCode = held.some((thing) => CODE.includes(thing.kind) && !isModelInstance(thing));
  if (!held.some((thing) => (holdsCode ? isChangeable(thing) : isOpen(thing, exposed)))) return undefined;
  return held.some((thing) => LIBRARIES.includes(thing.kind) || isModelInstance(thing)) ? "data" : "instances";
}
