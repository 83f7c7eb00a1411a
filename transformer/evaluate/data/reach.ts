// Everything that can be reached from a value.
import type { Machine } from "../machine.js";
import { contentsOf } from "../values/objects.js";
import { innerShapes } from "../values/shapes.js";
import type { Address, Alt, Shape, Value } from "../values/types.js";
import { only } from "../values/value.js";
import { unknown } from "./unknown.js";

export interface Reach {
  /** Objects, variables and regions. */
  readonly addresses: Set<Address>;
  readonly alts: Set<Alt>;
}

/** `throughCode` also follows what closures capture. */
export function reach(m: Machine, roots: readonly Value[], throughCode = true): Reach {
  const found: Reach = { addresses: new Set(), alts: new Set() };
  const pending = [...roots];
  const shapes = new Map<Address, Set<Shape>>();

  const visitShape = (shape: Shape, home: Address): void => {
    if (!shapes.has(home)) shapes.set(home, new Set());
    if (shapes.get(home)!.has(shape)) return;
    shapes.get(home)!.add(shape);
    for (const part of shape) pending.push(unknown([part], m.state.havoc, home));
  };
  const visitAddress = (address: Address): void => {
    const object = address < 0 ? undefined : m.peek(address);
    // The methods of a library's class can only call what its instance holds, or is given.
    if (found.addresses.has(address) || (object?.kind === "record" && object.model)) return;
    found.addresses.add(address);
    if (object?.kind === "region") for (const shape of object.weakUpdates.values()) visitShape(shape, address);
    else if (object) for (const value of contentsOf(object)) pending.push(value);
  };

  for (const value of pending) {
    for (const { alt } of value) {
      if (found.alts.has(alt)) continue;
      found.alts.add(alt);
      if (alt.kind === "ref") visitAddress(alt.address);
      if (alt.kind === "any" || alt.kind === "data") visitAddress(alt.region);
      if (alt.kind === "data") {
        for (const shape of innerShapes({ kind: "object", shape: alt.shape })) visitShape(shape, alt.region);
        if (alt.shape.kind === "record") pending.push(only(alt.shape.proto));
      }
      if (alt.kind === "promise") pending.push(alt.value, alt.error);
      if (alt.kind === "accessor") for (const closure of [alt.get, alt.set]) if (closure) pending.push(only(closure));
      if (alt.kind === "closure" && throughCode) {
        for (const bound of alt.env.values()) {
          if (typeof bound === "number") visitAddress(bound);
          else pending.push(bound);
        }
      }
    }
  }
  return found;
}

const CODE: readonly Alt["kind"][] = ["closure", "accessor", "ambient", "token", "field", "builtin", "promise"];

/** Whether anything but plain data can be reached. Prototypes of built-ins do not count. */
export function holdsCode({ alts }: Reach): boolean {
  return [...alts].some(
    (alt) => CODE.includes(alt.kind) && !(alt.kind === "builtin" && alt.name.endsWith(".prototype")),
  );
}
