// What the console is given may be any value. Node prints a likeness of it, which holds none of the program's code.
import { tagOf, type Datum } from "../../runtime/datum.js";
import { define, isBuiltInData, type Decoder, type Encoder, type Tagged } from "./wire.js";

/** Like Node's console, it runs no getter. */
export const describe: Encoder = (value, inner): Tagged | undefined => {
  if (typeof value === "symbol") return { $: "symbol", name: value.description ?? "" };
  if (typeof value === "function") {
    const kind = /^class\b/.test(Function.prototype.toString.call(value)) ? "class" : tagOf(value);
    return { $: "function", kind, name: nameOf(value) };
  }
  if (isBuiltInData(value)) return undefined;
  const prototype = Object.getPrototypeOf(value) as object | null;
  const properties = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, each]) => each.enumerable);
  return {
    $: "instance",
    name: prototype && nameOf(Object.getOwnPropertyDescriptor(prototype, "constructor")?.value ?? Object),
    properties: properties.map(([key, { get, set, value: field }]) => [key, inner(field), !!get, !!set]),
  };
};

function nameOf(made: object): string {
  const name: unknown = Object.getOwnPropertyDescriptor(made, "name")?.value;
  return typeof name === "string" ? name : "";
}

function functionLike(kind: Datum | undefined, name: Datum | undefined): object {
  const made = kind === "class" ? class {} : kind === "AsyncFunction" ? async (): Promise<void> => {} : (): void => {};
  return Object.defineProperty(made, "name", { value: String(name) });
}

export const likeness: Decoder = ({ $, kind, name, properties }, inner, keep) => {
  if ($ === "symbol") return keep(Symbol(String(name)));
  // `structuredClone` refuses a function, as it would whatever is absent.
  if ($ === "function" || $ === "absent") return keep(functionLike(kind, name));
  const prototype = name === "Object" ? Object.prototype : name === null ? null : prototypeNamed(name);
  const made = keep(Object.create(prototype) as object);
  for (const [key, field, hasGetter, hasSetter] of properties as [string, Datum, boolean, boolean][]) {
    const [get, set] = [hasGetter, hasSetter].map((has) => (has ? (): void => {} : undefined));
    if (get ?? set) Object.defineProperty(made, key, { get, set, enumerable: true });
    else define(made, key, inner(field));
  }
  return made;
};

const prototypeNamed = (name: Datum | undefined): object =>
  Reflect.get(functionLike("class", name), "prototype") as object;

/** Makes the conversions that a format such as `%s` asks for, since they may run the program's code. */
export function formatted([format, ...values]: unknown[]): unknown[] {
  const asked = typeof format === "string" ? (format.match(/%[%sdifjoOc]/g) ?? []).filter((it) => it !== "%%") : [];
  const converted = values.map((value, index) => {
    if (typeof value !== "object" || value === null) return value;
    if (asked[index] === "%d") return Number(value);
    const hasOwnText = !isBuiltInData(value) && value.toString !== Object.prototype.toString && "toString" in value;
    return /[if]/.test(asked[index] ?? "") || (asked[index] === "%s" && hasOwnText) ? String(value) : value;
  });
  return [format, ...converted];
}
