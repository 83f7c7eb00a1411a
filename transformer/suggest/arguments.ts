// The parts of an entry's arguments that a contract could be given.
import type { DataType } from "../../runtime/data-type.js";
import { get, literal } from "../ir/build.js";
import type { Expr, GlobalId } from "../ir/nodes.js";
import type { Entry, Guarantee } from "../ir/program.js";
import { accessOf } from "../ir/spelling.js";

export interface Part {
  index: number;
  path: string[];
  text: string;
}

/** Each costs a proof. */
const MAX_PARTS = 8;
const MAX_DEPTH = 2;

/** A pattern has no name. */
export const namesOf = ({ params, paramNames }: Entry): string[] =>
  params.elements.map((_, i) => (/^[\w$]+$/.test(paramNames[i]!) ? paramNames[i]! : `argument${i + 1}`));

const isA = (type: DataType, wanted: DataType): boolean =>
  wanted.kind === "union"
    ? wanted.of.some((each) => isA(type, each))
    : type.kind === wanted.kind &&
      (type.kind === "array"
        ? isA(type.element, (wanted as typeof type).element)
        : ["number", "string"].includes(type.kind));

function pathsIn(type: DataType, wanted: DataType, depth: number): string[][] {
  if (isA(type, wanted)) return [[]];
  if (type.kind === "array") return wanted.kind === "number" ? [["length"]] : [];
  const properties =
    type.kind === "object" && depth < MAX_DEPTH ? type.properties.filter(({ optional }) => !optional) : [];
  return properties.flatMap(({ name, type: inner }) =>
    pathsIn(inner, wanted, depth + 1).map((path) => [name, ...path]),
  );
}

export function partsOf(entry: Entry, wanted: DataType): Part[] {
  const parts = namesOf(entry).flatMap((name, index) =>
    pathsIn(entry.params.elements[index]!, wanted, 0).map((path) => ({
      index,
      path,
      text: name + path.map(accessOf).join(""),
    })),
  );
  return parts.slice(0, MAX_PARTS);
}

/** `(order) => [contract(order.total)]`. */
export function guaranteeOfPart(
  { span }: Entry,
  contract: GlobalId,
  name: string,
  { index, path, text }: Part,
): Guarantee {
  const callee: Expr = { kind: "global", id: contract, span };
  const part = path.reduce((object: Expr, key) => get(object, literal(key), span), { kind: "local", id: index });
  const body: Expr = {
    kind: "return",
    value: { kind: "array", items: [{ kind: "call", callee, args: [part], span }] },
  };
  const params = Array.from({ length: index + 1 }, (_, id) => ({ id, name: "", mutable: false }));
  const fn = { name: "", params, captures: [], body, async: false, generator: false, span };
  const calls = [{ callee, text: name, span, args: [{ text, uses: [] }] }];
  return { expr: { kind: "function", fn }, text: name, span, calls };
}
