// Finds what is injected through an entry's arguments, by their types, and takes it to the door with the rest.
import { itemType, propertyType } from "./arguments.js";
import type { DataType } from "./data-type.js";
import { DoorCheck, propertyOf } from "./door.js";
import type { Readers } from "./mark-format.js";
import type { Args } from "./model.js";
import type { Door, Occupant, Receipt } from "./receipt.js";
import { isScalar } from "./values.js";

const NO_DOOR: Door = { members: [] };

/** How what a call was given departs from what its proof took to be injected. `receipt` is linked. */
export function faultInInjected(receipt: Receipt, args: Args, self: unknown, readers?: Readers): string | undefined {
  const { injected, door = NO_DOOR } = receipt;
  if (!injected && door === NO_DOOR) return undefined;
  const check = new DoorCheck(door);
  const seen = new Map<DataType, Set<unknown>>();

  const occupantsOf = (type: DataType): Occupant[] => {
    if (type.kind === "effect") return [{ kind: "effect", name: type.name }];
    return (type.kind === "opaque" && door.arguments?.[type.global ?? ""]) || [];
  };
  const holdsCode = (node: unknown, passed = new Set<unknown>()): boolean =>
    !isScalar(node) &&
    !passed.has(node) &&
    (occupantsOf(node as DataType).length > 0 ||
      Object.values(node!).some((part) => holdsCode(part, passed.add(node))));

  function faultIn(type: DataType | undefined, value: unknown, path: string, holder?: unknown): string | undefined {
    const members = type ? membersOf(type) : [];
    const occupants = members.flatMap(occupantsOf);
    // A primitive in place of an effect can only throw.
    if (isScalar(value) && occupants.every(({ kind }) => kind === "effect")) return undefined;
    if (occupants.length > 0) return check.faultAt(occupants, value, path, holder);
    if (!holdsCode(type) || seen.get(type!)?.has(value)) return undefined;
    seen.set(type!, (seen.get(type!) ?? new Set()).add(value));
    // Which member of a union the proof took it for is not known, so it must be in order as each.
    return members.flatMap((member) => faultsInParts(member, value as object, path)).find(Boolean);
  }

  function faultsInParts(type: DataType, value: object, path: string): (string | undefined)[] {
    if (!holdsCode(type)) return [];
    if (type.kind !== "object") {
      return Array.from(value as unknown[], (item, index) => faultIn(itemType(type, index), item, `${path}[${index}]`));
    }
    const keys = new Set([...type.properties.map(({ name }) => name), ...Object.keys(value)]);
    return [...keys].map((key) => faultIn(propertyType(type, key), propertyOf(value, key), `${path}.${key}`, value));
  }

  return (
    check.fault(self, readers) ?? faultIn(injected?.params, args, "arguments") ?? faultIn(injected?.self, self, "this")
  );
}

function membersOf(type: DataType): DataType[] {
  return type.kind === "union" ? type.of.flatMap(membersOf) : [type];
}
