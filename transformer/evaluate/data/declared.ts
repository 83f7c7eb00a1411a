// The shape of a declared type. This is the one place where a type is believed, and it is only asked about the
// boundary: an entry's parameters, and what effects and built-ins return. The runtime checks the first two.
import { type DataType, ERROR_MEMBERS, mayBeCode, type ObjectType, UNKNOWN } from "../../../runtime/data-type.js";
import { ABSENT, ANY, BOOLEAN, exactly, instanceOf, join, NUMBER, OBJECT_PROTOTYPE, STRING } from "../values/shapes.js";
import type { Key, ObjectShape, Part, Shape, Token } from "../values/types.js";

export type EffectType = DataType & { kind: "effect" };

interface Context {
  /** The work of filling in objects, put off so that a type can mention itself. */
  readonly later: (() => void)[];
  readonly effectOf?: (type: EffectType) => Token | undefined;
  /** The list of an entry's parameters, which has no holes. */
  readonly params?: DataType;
}

const shapes = new WeakMap<DataType, Shape>();
let origins = 0;

const object = (shape: ObjectShape): Shape => [{ kind: "object", shape }];

function literalPart(value: string | number | boolean): Part {
  if (typeof value === "number")
    return { kind: "number", values: [value], nan: false, integer: Number.isInteger(value) };
  return typeof value === "string" ? { kind: "string", values: [value] } : { kind: "boolean", values: [value] };
}

function unionOf(members: Shape[]): Shape {
  const parts = members.flat();
  if (parts.some((part) => part.kind === "any")) return join(ANY, parts.filter(isCode));
  // However many string literals there are, none is dropped.
  const texts = parts.filter((part) => part.kind === "string");
  const values = texts.every((part) => part.values) ? texts.flatMap((part) => part.values!) : undefined;
  return join(texts.length > 0 ? [{ kind: "string", values: values && [...new Set(values)] }] : [], parts);
}

const isCode = (part: Part): boolean => part.kind === "exact" && ["ambient", "token", "field"].includes(part.alt.kind);

const mayBeUndefined = (part: Part): boolean =>
  part.kind === "any" || (part.kind === "exact" && part.alt.kind === "undefined");

/** Whether the proof allows for errors among the objects of the type: it has a message, and a stack or little else. */
export function isOfErrors({ properties }: ObjectType): boolean {
  const has = (key: string): boolean => properties.some(({ name }) => name === key);
  const requiresMore = properties.some(({ name, optional }) => !optional && name !== "name" && name !== "message");
  return has("message") && (has("stack") || !requiresMore);
}

/** An error has its members whether or not the type declares them. */
function propertiesOf(type: ObjectType): ObjectType["properties"] {
  const { properties, index = UNKNOWN } = type;
  const undeclared = isOfErrors(type)
    ? ERROR_MEMBERS.filter((key) => !properties.some(({ name }) => name === key))
    : [];
  return [...properties, ...undeclared.map((name) => ({ name, type: index, optional: true }))];
}

/** A method or a getter may be inherited, and an error does not list what it is made with. */
function mayBeHidden(holder: ObjectType, { name, type }: ObjectType["properties"][number]): boolean {
  if (holder.library !== undefined || mayBeCode(type)) return true;
  return isOfErrors(holder) && ERROR_MEMBERS.includes(name);
}

function notData(type: string): Shape {
  const construct = `a value of type ${type} from outside the run`;
  const instead = "Only plain data crosses into a run. Call a function that the prover can read, or an effect.";
  return [exactly({ kind: "ambient", construct, instead })];
}

function convert(type: DataType, enclosing: ReadonlyMap<number, () => Shape>, context: Context): Shape {
  const inner = (of: DataType): Shape => convert(of, enclosing, context);
  // A hole is read as undefined, and so passes for it.
  const item = (of: DataType): Shape => {
    const shape = inner(of);
    return type !== context.params && shape.some(mayBeUndefined) ? join(shape, ABSENT) : shape;
  };
  const filled = <T extends ObjectShape>(shape: T, fill: () => Partial<T>): Shape => {
    context.later.push(() => Object.assign(shape, fill()));
    return object(shape);
  };
  const common = { origin: `type ${origins++}`, declared: true, type };
  switch (type.kind) {
    case "unknown":
      return ANY;
    case "undefined":
    case "null":
    case "bigint":
      return [exactly({ kind: type.kind })];
    case "boolean":
      return BOOLEAN;
    case "number":
      return NUMBER;
    case "string":
      return STRING;
    case "literal":
      return [literalPart(type.value)];
    case "union":
      return type.of.length > 0 ? unionOf(type.of.map(inner)) : ANY;
    case "array":
      return filled({ ...common, kind: "list", element: ANY }, () => ({ element: item(type.element) }));
    case "tuple":
      return filled({ ...common, kind: "list", element: ANY, items: [] as Shape[], required: type.required }, () => ({
        items: type.elements.map(item),
        element: type.rest ? item(type.rest) : [],
      }));
    case "set":
      return filled({ ...common, kind: "table", of: "Set", key: ANY, value: BOOLEAN }, () => ({
        key: inner(type.element),
      }));
    case "map":
      return filled({ ...common, kind: "table", of: "Map", key: ANY, value: ANY }, () => ({
        key: inner(type.key),
        value: inner(type.value),
      }));
    case "object": {
      const empty = new Map<Key, Shape>();
      return filled({ ...common, kind: "record", props: empty, more: ANY, proto: OBJECT_PROTOTYPE }, () => {
        const orMissing = (shape: Shape): Shape => join(join(shape, [exactly({ kind: "undefined" })]), ABSENT);
        const properties = propertiesOf(type);
        const props = properties.map(({ name, type, optional }): [Key, Shape] => [
          name,
          optional ? orMissing(inner(type)) : inner(type),
        ]);
        const hidden = properties.filter((each) => mayBeHidden(type, each));
        return {
          hidden: hidden.map(({ name }) => name),
          props: new Map(props),
          more: join(type.index ? inner(type.index) : ANY, ABSENT),
        };
      });
    }
    case "instance":
      if (!type.methods) return object(instanceOf(type.name));
      return filled({ ...common, kind: "instance", name: `a library's ${type.name}`, methods: new Map() }, () => ({
        methods: new Map(type.methods!.map(({ name, result }) => [name, inner(result)])),
      }));
    case "effect": {
      const effect = context.effectOf?.(type);
      return effect ? [exactly(effect)] : notData(`effect ${type.name}`);
    }
    case "opaque":
      return type.global && context.effectOf ? [exactly({ kind: "field", global: type.global })] : notData(type.text);
    case "recursive": {
      const withItself = new Map(enclosing).set(type.id, () => shape);
      let shape = ANY;
      shape = convert(type.body, withItself, context);
      return shape;
    }
    case "back":
      return enclosing.get(type.id)?.() ?? ANY;
  }
}

function build(type: DataType, context: Context): Shape {
  const shape = convert(type, new Map(), context);
  for (const fill of context.later) fill();
  return shape;
}

export const shapeOfArguments = (params: DataType, effectOf: Context["effectOf"]): Shape =>
  build(params, { later: [], effectOf, params });

/** Here an effect is as unusable as any other function from outside. */
export function shapeOfType(type: DataType): Shape {
  if (!shapes.has(type)) shapes.set(type, build(type, { later: [] }));
  return shapes.get(type)!;
}
