// Checks values against the types in a receipt, and makes the copy of the arguments that an effect's body gets.
import type { DataType, ObjectType, TupleType } from "./data-type.js";
import type { Args } from "./model.js";
import { clone, isScalar, show, tagOf } from "./values.js";

type Fields = Record<string, unknown>;

/** Ties recursive types into cycles, so that nothing below has to know of them. */
export function link<T extends DataType>(type: T): T {
  const visit = (node: unknown, bound: Record<number, DataType>): unknown => {
    if (typeof node !== "object" || node === null) return node;
    if (Array.isArray(node)) return node.map((child) => visit(child, bound));
    const inner = node as DataType;
    if (inner.kind === "back") return bound[inner.id];
    if (inner.kind !== "recursive") {
      return Object.fromEntries(Object.entries(node).map(([key, child]) => [key, visit(child, bound)]));
    }
    const knot: DataType = { kind: "union", of: [] };
    knot.of.push(visit(inner.body, { ...bound, [inner.id]: knot }) as DataType);
    return knot;
  };
  return visit(type, {}) as T;
}

/** The body's own copy of the arguments, without anything that their types do not declare. Throws if they differ. */
export function conform(params: TupleType, args: Args): Args {
  let asIs = params.rest !== undefined || args.length <= params.elements.length;
  for (let index = 0; index < args.length || index < params.required; index++) {
    const type = elementType(params, index);
    const value = args[index];
    if (!type) break;
    const fault = value === undefined && isOptional(params, index) ? undefined : faultIn(type, value);
    if (fault) throw new TypeError(`argument ${index + 1}${fault}`);
    asIs &&= isScalar(value);
  }
  return asIs ? args : (copy([params], params.rest ? args : args.slice(0, params.elements.length)) as Args);
}

function elementType(type: TupleType, index: number): DataType | undefined {
  return type.elements[index] ?? type.rest;
}

function isOptional(type: TupleType, index: number): boolean {
  return index >= type.required && index < type.elements.length;
}

export function propertyType(type: ObjectType, key: string): DataType | undefined {
  return type.properties.find(({ name }) => name === key)?.type ?? type.index;
}

/** Where a value departs from a type and how, such as `.env has type array, but must be string`. Names no value. */
function faultIn(type: DataType, value: unknown): string | undefined {
  if (type.kind === typeof value && type.kind !== "object") return undefined;
  const tag = tagOf(value);
  switch (type.kind) {
    case "unknown":
      return undefined;
    case "null":
      if (value === null) return undefined;
      break;
    case "literal":
      if (value === type.value) return undefined;
      break;
    case "union":
      if (type.of.length === 1) return faultIn(type.of[0]!, value);
      if (type.of.some((member) => !faultIn(member, value))) return undefined;
      break;
    case "instance":
      if (!isScalar(value) && (tag === type.name || ((value as Error).name === type.name && tag === "Error")))
        return undefined;
      break;
    case "array":
    case "set":
      if (tag.toLowerCase() === type.kind) return faultInItems(value as Args, type.element);
      break;
    case "map":
      if (tag !== "Map") break;
      return faultInItems(value as Args, { kind: "tuple", elements: [type.key, type.value], required: 2 });
    case "tuple":
      if (Array.isArray(value)) return faultInTuple(type, value);
      break;
    case "object":
      if (tag === "Object") return faultInObject(type, value as Fields);
  }
  return ` has type ${tag.toLowerCase()}, but must be ${describe(type)}`;
}

function faultInItems(items: Iterable<unknown>, type: DataType): string | undefined {
  let index = 0;
  for (const item of items) {
    const fault = faultIn(type, item);
    if (fault) return `[${index}]${fault}`;
    index++;
  }
  return undefined;
}

function faultInTuple(type: TupleType, items: Args): string | undefined {
  for (let index = 0; index < Math.max(items.length, type.required); index++) {
    const element = elementType(type, index);
    if (!element) return " has too many elements";
    const fault = items[index] === undefined && isOptional(type, index) ? undefined : faultIn(element, items[index]);
    if (fault) return `[${index}]${fault}`;
  }
  return undefined;
}

function faultInObject(type: ObjectType, fields: Fields): string | undefined {
  for (const property of type.properties) {
    const value = Object.hasOwn(fields, property.name) ? fields[property.name] : undefined;
    const fault = value === undefined && property.optional ? undefined : faultIn(property.type, value);
    if (fault) return `.${property.name}${fault}`;
  }
  for (const key of type.index ? Object.keys(fields) : []) {
    const fault = !type.properties.some(({ name }) => name === key) && faultIn(type.index!, fields[key]);
    if (fault) return `[${show(key)}]${fault}`;
  }
  return undefined;
}

function describe(type: DataType): string {
  if (type.kind === "union") return [...new Set(type.of.map(describe))].join(" or ");
  if (type.kind === "literal") return show(type.value);
  if (type.kind === "opaque") return `${type.text}, which is not plain data`;
  return "name" in type ? type.name : type.kind;
}

/** The members of a union that a value inhabits. It is known to inhabit the type itself. */
function inhabited(type: DataType | undefined, value: unknown): DataType[] {
  if (type?.kind !== "union") return type ? [type] : [];
  return type.of.flatMap((member) => (type.of.length > 1 && faultIn(member, value) ? [] : inhabited(member, value)));
}

/** Copies a value that inhabits all of `types`, keeping what any of them declares. */
function copy(types: (DataType | undefined)[], value: unknown): unknown {
  if (isScalar(value)) return value;
  const members = [...new Set(types.flatMap((type) => inhabited(type, value)))];
  if (members.some(({ kind }) => kind === "unknown" || kind === "instance")) return clone(value);

  if (tagOf(value) === "Object") {
    const declared = Object.entries(value as Fields).flatMap(([key, field]) => {
      const fieldTypes = members.map((type) => propertyType(type as ObjectType, key));
      return fieldTypes.some(Boolean) ? [[key, copy(fieldTypes, field)]] : [];
    });
    return Object.fromEntries(declared);
  }
  const items = Array.from(value as Args, (item, index) =>
    copy(
      members.map((type) => itemType(type, index)),
      item,
    ),
  );
  if (Array.isArray(value)) return items;
  return tagOf(value) === "Set" ? new Set(items) : new Map(items as never[]);
}

export function itemType(type: DataType, index: number): DataType | undefined {
  if (type.kind === "map") return { kind: "tuple", elements: [type.key, type.value], required: 2 };
  return type.kind === "tuple" ? elementType(type, index) : (type as { element?: DataType }).element;
}
