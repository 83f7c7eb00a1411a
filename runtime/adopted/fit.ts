// Checks what passes between an entry and an adopted client against the types in a receipt. Those hold only what the
// proof read, and an instance of any class may have the fields of an object type.
import { itemType } from "../arguments.js";
import type { DataType, ObjectType } from "../data-type.js";
import { tagOf } from "../datum.js";
import { isScalar } from "../values.js";

type Fields = Record<string, unknown>;

/**
 * Where a value departs from a type and how, if it does. `untyped` are the names that the proof looked up on values of
 * no known type, which it took for data.
 */
export function misfit(type: DataType, value: unknown, untyped: readonly string[] = []): string | undefined {
  const open = new Map<unknown, Set<DataType>>();

  const check = (of: DataType, item: unknown): string | undefined => {
    if (isScalar(item)) return judge(of, item);
    const types = open.get(item) ?? new Set<DataType>();
    // Entities refer to one another in cycles.
    if (types.has(of)) return undefined;
    open.set(item, types.add(of));
    const fault = judge(of, item);
    if (fault) types.delete(of);
    return fault;
  };

  const first = <T>(
    items: Iterable<T>,
    faultOf: (item: T, index: number) => string | undefined,
  ): string | undefined => {
    let index = 0;
    for (const item of items) {
      const fault = faultOf(item, index++);
      if (fault) return fault;
    }
    return undefined;
  };
  const at = (place: string, fault: string | undefined): string | undefined => fault && place + fault;

  const inItems = (of: DataType, items: Iterable<unknown>): string | undefined =>
    first(items, (item, index) => {
      const element = itemType(of, index);
      const isOmitted = item === undefined && of.kind === "tuple" && index >= of.required;
      return element && !isOmitted ? at(`[${index}]`, check(element, item)) : undefined;
    });

  const inFields = ({ properties, index }: ObjectType, fields: Fields): string | undefined =>
    first(properties, ({ name, type: of, optional }) =>
      optional && fields[name] === undefined ? undefined : at(`.${name}`, check(of, fields[name])),
    ) ??
    first(index ? Object.keys(fields) : [], (key) =>
      properties.some(({ name }) => name === key) ? undefined : at("[...]", check(index!, fields[key])),
    );

  const asData = (of: DataType, item: unknown): string | undefined => {
    if (isScalar(item)) return undefined;
    if (typeof item === "function") return " is a function, which the proof took for data";
    if (Array.isArray(item)) return first(item, (each, index) => at(`[${index}]`, check(of, each)));
    // The proof knows the methods of built-in classes.
    if (tagOf(item) !== "Object") return undefined;
    return first(untyped, (name) => at(`.${name}`, check(of, (item as Fields)[name])));
  };

  const judge = (of: DataType, item: unknown): string | undefined => {
    const tag = tagOf(item);
    switch (of.kind) {
      case "unknown":
        return untyped.length > 0 ? asData(of, item) : undefined;
      case "opaque":
      case "effect":
        return undefined;
      case "union": {
        if (of.of.some((member) => !check(member, item))) return undefined;
        // The one member that it resembles says more than the union does.
        const [near, other] = of.of.map((member) => check(member, item)!).filter((fault) => !fault.startsWith(" "));
        if (near && !other) return near;
        break;
      }
      case "null":
      case "literal":
        if (item === ("value" in of ? of.value : null)) return undefined;
        break;
      case "instance":
        if (of.methods ? !isScalar(item) : tag === (of.name.endsWith("Error") ? "Error" : of.name)) return undefined;
        break;
      case "tuple":
        if (tag === "Array" && (item as unknown[]).length >= of.required) return inItems(of, item as unknown[]);
        break;
      case "array":
      case "set":
      case "map":
        if (tag.toLowerCase() === of.kind) return inItems(of, item as unknown[]);
        break;
      case "object":
        if (typeof item === "object" && item !== null && tag !== "Array") return inFields(of, item as Fields);
        break;
      default:
        if (of.kind === typeof item) return undefined;
    }
    return ` has type ${isScalar(item) ? tag.toLowerCase() : tag}, but must be ${describe(of)}`;
  };

  return check(type, value);
}

function describe(type: DataType): string {
  if (type.kind === "union") return [...new Set(type.of.map(describe))].join(" or ");
  return type.kind === "literal" ? JSON.stringify(type.value) : "name" in type ? type.name : type.kind;
}
