// A proof takes a parameter or field that is typed as an effect to be that effect. This makes it so.
import { itemType, propertyType } from "./arguments.js";
import type { DataType } from "./data-type.js";
import { peek } from "./registry.js";
import { isScalar } from "./values.js";

/**
 * The name of an effect that `type` promises somewhere in `value`, where something else is. A primitive
 * passes, since calling it can only throw. `type` is linked.
 */
export function impostorIn(type: DataType | undefined, value: unknown): string | undefined {
  if (isScalar(value) || !mentionsEffect(type)) return undefined;
  const members = membersOf(type!);
  const effects = members.flatMap((member) => (member.kind === "effect" ? member.name : []));
  if (effects[0]) {
    return effects.includes(peek("effect", value)?.name ?? "") ? undefined : effects[0];
  }
  // Which member of a union the proof took it for is not known, so it must be in order as each.
  return members.flatMap((member) => impostorsInParts(member, value as Record<string, unknown>)).find(Boolean);
}

function impostorsInParts(type: DataType, value: Record<string, unknown>): (string | undefined)[] {
  if (!mentionsEffect(type)) return [];
  if (type.kind !== "object") {
    return Array.from(value as unknown as unknown[], (item, index) => impostorIn(itemType(type, index), item));
  }
  return [...type.properties.map(({ name }) => name), ...Object.keys(value)]
    .filter((key) => mentionsEffect(propertyType(type, key)))
    .map((key) => impostorIn(propertyType(type, key), value[key]));
}

function membersOf(type: DataType): DataType[] {
  return type.kind === "union" ? type.of.flatMap(membersOf) : [type];
}

function mentionsEffect(node: unknown, seen = new Set<unknown>()): boolean {
  if (isScalar(node) || seen.has(node)) return false;
  seen.add(node);
  return (node as DataType).kind === "effect" || Object.values(node!).some((child) => mentionsEffect(child, seen));
}
