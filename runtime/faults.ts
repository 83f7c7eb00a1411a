// Where a value departs from its type, and the words for that.
import { type DataType, membersOf } from "./data-type.js";
import { quietTagOf } from "./members.js";
import { show } from "./values.js";

export interface Part {
  type: DataType;
  value: unknown;
  /** A name, an index, or a key that the type does not name. */
  step: string | number | { key: string };
  parent?: Part;
}

/** `why` follows the part's path, unless it `standsAlone`. */
export interface Fault {
  part: Part;
  why: string;
  standsAlone?: boolean;
}

export const TAKEN_FOR_DATA = "which the proof took for data";

export const notData = (part: Part, what: string): Fault => ({ part, why: `is ${what}, ${TAKEN_FOR_DATA}` });

export const at = (parent: Part, step: Part["step"], why: string): Fault => ({
  part: { ...parent, step, parent },
  why,
});
export const accessor = (parent: Part, step: Part["step"]): Fault =>
  at(parent, step, `is an accessor, ${TAKEN_FOR_DATA}`);

export const method = (parent: Part, step: Part["step"]): Fault =>
  at(parent, step, `is a method that the run may call, ${TAKEN_FOR_DATA}`);

export function pathOf(part: Part, hidesKeys = false): string {
  const steps: string[] = [];
  for (let each: Part | undefined = part; each; each = each.parent) {
    const { step, parent } = each;
    if (typeof step === "object") steps.push(hidesKeys ? "[...]" : `[${show(step.key)}]`);
    else steps.push(typeof step === "number" ? `[${step}]` : parent ? `.${step}` : step);
  }
  steps.reverse();
  return (steps.length > 24 ? [...steps.slice(0, 12), "...", ...steps.slice(-12)] : steps).join("");
}

export function mismatch(part: Part, isNear = false): Fault {
  const { type, value } = part;
  if (isNear) return { part, why: `fits no member of its type, ${membersOf(type).map(describe).join(" or ")}` };
  const found =
    typeof value === "object" && value !== null ? quietTagOf(value) : value === null ? "null" : typeof value;
  const isOther = membersOf(type).some((each) => each.kind === "literal" && typeof each.value === typeof value);
  return { part, why: `${isOther ? `is another ${found}` : `has type ${found}`}, but must be ${describe(type)}` };
}

function describe(type: DataType): string {
  if (type.kind === "union") return [...new Set(membersOf(type).map(describe))].join(" or ");
  if (type.kind === "tuple") return `a tuple of ${type.required}`;
  if (type.kind === "object") {
    const tags = type.properties.filter((each) => each.type.kind === "literal");
    return tags.length > 0 ? `{ ${tags.map((tag) => `${tag.name}: ${describe(tag.type)}`).join(", ")} }` : "object";
  }
  return type.kind === "literal"
    ? show(type.value)
    : "name" in type
      ? type.name
      : "text" in type
        ? type.text
        : type.kind;
}
