// The types of parameter that no value can have once it is copied for an effect's body.
import type { DataType, TupleType } from "../../../runtime/data-type.js";
import { isCopiedWhole } from "../../../runtime/arguments.js";

/** A member that the first `count` parameters require and a copy lacks, as in `arguments[0].price.format`. */
export function lostMember(params: TupleType, count: number): string | undefined {
  for (let index = 0; index < count; index++) {
    const path = lostIn(params.elements[index] ?? params.rest);
    if (path !== undefined) return `arguments[${index}]${path}`;
  }
  return undefined;
}

/** Where a value has a choice, as in a union, the runtime judges the one that it made. */
function lostIn(type: DataType | undefined): string | undefined {
  switch (type?.kind) {
    case "recursive":
      return lostIn(type.body);
    case "union":
      return type.of.every((member) => lostIn(member) !== undefined) ? lostIn(type.of[0]) : undefined;
    case "array":
    case "set":
      return within("[number]", type.element);
    case "map":
      return within("[key]", type.value);
    case "tuple":
      return first(type.elements.slice(0, type.required).map((element, index) => within(`[${index}]`, element)));
    case "object":
      if (isCopiedWhole(type)) return undefined;
      return first(
        type.properties
          .filter(({ optional }) => !optional)
          .map(({ name, type: of }) => (of.kind === "opaque" ? `.${name}` : within(`.${name}`, of))),
      );
    default:
      return undefined;
  }
}

function within(step: string, type: DataType): string | undefined {
  const path = lostIn(type);
  return path === undefined ? undefined : `${step}${path}`;
}

const first = (paths: (string | undefined)[]): string | undefined => paths.find((path) => path !== undefined);
