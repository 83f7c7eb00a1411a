// A proof takes a parameter or field that is typed as an effect to be that effect. This makes it so.
import { itemType, propertyType } from "./arguments.js";
import type { DataType } from "./data-type.js";
import { peek } from "./registry.js";

/**
 * The name of an effect that `type` promises somewhere in `value`, where something else is. `undefined` and `null`
 * pass, since calling them can only throw. `type` is linked.
 */
export function impostorIn(type: DataType | undefined, value: unknown): string | undefined {
  if (!type || value === undefined || value === null || !mentionsEffect(type, new Set())) return undefined;
  switch (type.kind) {
    case "effect":
      return peek("effect", value)?.name === type.name ? undefined : type.name;
    case "union":
      return impostorInUnion(membersOf(type), value);
    case "object":
      return [...type.properties.map(({ name }) => name), ...(type.index ? Object.keys(value) : [])]
        .map((key) => [key, propertyType(type, key)] as const)
        .filter(([, field]) => mentionsEffect(field, new Set()))
        .map(([key, field]) => impostorIn(field, (value as Record<string, unknown>)[key]))
        .find(Boolean);
    default:
      return Array.from(value as unknown[], (item, index) => impostorIn(itemType(type, index), item)).find(Boolean);
  }
}

/** A function must be one of the effects. Anything else must be in order as each member that holds effects. */
function impostorInUnion(members: DataType[], value: unknown): string | undefined {
  const candidates = members.filter((member) => mentionsEffect(member, new Set()));
  const fitting = candidates.filter(({ kind }) => kind !== "effect" || typeof value === "function");
  const effects = fitting.filter(({ kind }) => kind === "effect").map((member) => impostorIn(member, value));
  if (effects.length > 0) return effects.every(Boolean) ? effects[0] : undefined;
  return fitting.map((member) => impostorIn(member, value)).find(Boolean);
}

function membersOf(type: DataType): DataType[] {
  return type.kind === "union" ? type.of.flatMap(membersOf) : [type];
}

function mentionsEffect(node: unknown, seen: Set<unknown>): boolean {
  if (typeof node !== "object" || node === null || seen.has(node)) return false;
  seen.add(node);
  return (node as DataType).kind === "effect" || Object.values(node).some((child) => mentionsEffect(child, seen));
}
