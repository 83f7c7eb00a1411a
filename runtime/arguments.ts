// Checks values against the types in a receipt, and makes the copy of the arguments that an effect's body gets.
import { clone, isError } from "./clone.js";
import type { DataType, ObjectType, TupleType } from "./data-type.js";
import { tagOf } from "./datum.js";
import type { Args } from "./model.js";
import { collect, isScalar, show } from "./values.js";

type Fields = Record<string, unknown>;

/** Copies JSON with its recursive types tied into cycles, so that nothing below has to know of them. */
export function link<T>(node: T, bound: Record<number, DataType> = {}): T {
  if (Array.isArray(node)) return node.map((child) => link(child, bound)) as T;
  if (isScalar(node)) return node;
  const type = node as DataType;
  if (type.kind === "back") return bound[type.id] as T;
  if (type.kind !== "recursive") return Object.fromEntries(link(Object.entries(type), bound)) as T;
  const knot: DataType = { kind: "union", of: [] };
  knot.of.push(link(type.body, { ...bound, [type.id]: knot }));
  return knot as T;
}

/** The body's own copy of the arguments, without anything that their types do not declare. Throws if they differ. */
export function conform(params: TupleType, args: Args): Args {
  return arePrimitivesOf(params, args) ? args : conformed(params, args);
}

/** The usual call, kept quick. V8 compiles a comparison of `typeof` to a test only if the other side is a constant. */
function arePrimitivesOf({ elements, required }: TupleType, args: Args): boolean {
  if (args.length < required || args.length > elements.length) return false;
  for (let index = 0; index < args.length; index++) {
    const value = args[index];
    const kind = typeof value === "string" ? "string" : typeof value === "number" ? "number" : typeof value;
    if (kind !== elements[index]!.kind || kind === "object" || !isScalar(value)) return false;
  }
  return true;
}

function conformed(params: TupleType, args: Args): Args {
  const declared = params.rest || args.length <= params.elements.length ? args : args.slice(0, params.elements.length);
  const fault = faultInItems(params, declared);
  if (fault) throw new TypeError(`arguments${fault}`);
  return declared.every(isScalar) ? declared : (copy([params], declared) as Args);
}

/** Whether a copy has the methods that the type declares. */
export const isCopiedWhole = ({ library }: ObjectType): boolean => library === "URL" || library === "URLSearchParams";

function propertyType(type: ObjectType, key: string): DataType | undefined {
  return type.properties.find(({ name }) => name === key)?.type ?? type.index;
}

/** Where a value departs from a type and how, such as `.env has type Array, but must be string`. Names no value. */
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
      if (tag === (type.name.endsWith("Error") ? "Error" : type.name)) return undefined;
      break;
    case "array":
    case "tuple":
    case "set":
    case "map":
      if (tag.toLowerCase() === type.kind.replace("tuple", "array")) return faultInItems(type, [...(value as Args)]);
      break;
    case "object":
      if (isCopiedWhole(type) && tag === type.library) return undefined;
      if (tag === "Object" || tag === "Error") return faultInObject(type, value as Fields);
  }
  return ` has type ${isScalar(value) ? tag.toLowerCase() : tag}, but must be ${describe(type)}`;
}

function faultInItems(type: DataType, items: Args): string | undefined {
  const { required = 0, elements } = type as Partial<TupleType>;
  for (let index = 0; index < items.length || index < required; index++) {
    const element = itemType(type, index);
    if (!element) return " has too many elements";
    const isOmitted = items[index] === undefined && index >= required && elements?.[index];
    const fault = !isOmitted && faultIn(element, items[index]);
    if (fault) return `[${index}]${fault}`;
  }
  return undefined;
}

function faultInObject(type: ObjectType, fields: Fields): string | undefined {
  for (const property of type.properties) {
    const value = Object.hasOwn(fields, property.name) || isError(fields) ? fields[property.name] : undefined;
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
  if (type.kind === "union") return type.of.map(describe).join(" or ");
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
  // Bytes from the sandbox, which has no Buffer, or from `structuredClone`.
  if (members.length > 0 && members.every((type) => "isBuffer" in type)) return clone(Buffer.from(value as Uint8Array));
  const tag = tagOf(value);
  const isWhole = ({ kind }: DataType): boolean =>
    kind === "unknown" || kind === "instance" || (kind === "object" && tag !== "Object" && tag !== "Error");
  if (members.some(isWhole)) return clone(value);

  const typesOf = (key: string): (DataType | undefined)[] =>
    members.map((type) => propertyType(type as ObjectType, key));
  if (tag === "Error") {
    const error = clone(value) as Fields;
    for (const key of Object.getOwnPropertyNames(error)) {
      if (typesOf(key).some(Boolean)) error[key] = copy(typesOf(key), error[key]);
      else delete error[key];
    }
    return error;
  }
  if (tag === "Object") {
    const declared = Object.entries(value as Fields).flatMap(([key, field]) => {
      const fieldTypes = typesOf(key);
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
  return collect(tag, items);
}

export function itemType(type: DataType, index: number): DataType | undefined {
  if (type.kind === "map") return { kind: "tuple", elements: [type.key, type.value], required: 2 };
  return type.kind === "tuple" ? (type.elements[index] ?? type.rest) : (type as { element?: DataType }).element;
}
