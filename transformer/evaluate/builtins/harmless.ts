// A call of a built-in that is known not to act, and is not modelled any further: a row with `returns`, in
// models/builtins.ts. Whatever has neither such a row, nor a native, nor a place in the prelude is unsupported.
//
// Sound because each gives an arbitrary value of its result's shape, may throw, and first runs whatever code its
// arguments would run when converted. On known data, JavaScript's own implementation gives the answer instead.
import { type Result, type Row, ROWS, type Type } from "../../models/builtins.js";
import { key } from "../../smt/logic.js";
import { mayStall } from "../../smt/strings.js";
import { applyNamed, type Term } from "../../smt/term.js";
import { anyNumberOfTimes } from "../control/loops.js";
import { keyTerm } from "../data/memory.js";
import { fromNative, toNative } from "../data/native.js";
import { inside, lengthOf, unknown } from "../data/unknown.js";
import { noteCalls } from "../door/uses.js";
import { isPlain } from "../language/convert.js";
import { inspect, refuseIterators, refuseMethods, runHooks } from "../language/hooks.js";
import { unknownReceiver } from "../language/prototypes.js";
import { type Machine, REGIONS } from "../machine.js";
import { argument, elementsOf, knownItems, tabulate } from "../values/lists.js";
import { ANY, BOOLEAN, exactly, instanceOf, NUMBER, STRING } from "../values/shapes.js";
import type { Shape, Value } from "../values/types.js";
import { idOf, only, UNDEFINED } from "../values/value.js";
import type { Invocation, Natives } from "./native.js";

type Harmless = Omit<Row, "returns"> & { returns: Shape };

export const NOTHING_USEFUL: Shape = [exactly({ kind: "undefined" })];
export const listShape = (origin: string, element: Shape): Shape => [
  { kind: "object", shape: { kind: "list", origin, declared: true, element } },
];
export const instance = (name: string): Shape => [{ kind: "object", shape: instanceOf(name) }];
export const WHOLE: Shape = [{ kind: "number", nan: false, integer: true }];
export const MATCH: Shape = listShape("match", [...STRING, ...NOTHING_USEFUL]);

const SHAPES: Record<Type, Shape> = {
  string: STRING,
  number: NUMBER,
  integer: WHOLE,
  boolean: BOOLEAN,
  bigint: [exactly({ kind: "bigint" })],
  undefined: NOTHING_USEFUL,
  promise: [{ kind: "promise", value: NOTHING_USEFUL, error: ANY, tasks: [] }],
};

const shapeOf = (result: Result): Shape => (typeof result === "string" ? SHAPES[result] : instance(result.instance));

/** Longer results are left unknown, so that a constant cannot exhaust the build's memory. */
const MAX_FOLDED_SIZE = 2 ** 20;

/** JavaScript's own answer, if everything that goes in and comes out is known data. */
export function fold(m: Machine, name: string, { self, args }: Invocation): Value | undefined {
  const isMethod = name.includes(".prototype.");
  const items = knownItems(args);
  const inputs = items && [isMethod ? self : UNDEFINED, ...items].map((value) => toNative(m, value));
  if (!inputs?.every((input) => input !== undefined)) return undefined;
  const [receiver, ...values] = inputs.map(({ value }) => value);
  if (
    values.some((value) => typeof value === "number" && Number.isFinite(value) && value > MAX_FOLDED_SIZE) &&
    /repeat|pad/.test(name)
  )
    return undefined;
  const pattern = values[0] instanceof RegExp ? values[0].source : /match|search/.test(name) ? values[0] : undefined;
  if (typeof pattern === "string" && mayStall(pattern, String(receiver))) return undefined;
  const implementation = name.split(".").reduce<unknown>((holder, key) => Reflect.get(Object(holder), key), globalThis);
  // A row may name a constructor, a module's export, or something that the Node which builds lacks.
  if (typeof implementation !== "function") return undefined;
  let result: unknown;
  try {
    result = Reflect.apply(implementation, receiver, values);
  } catch {
    return m.fail();
  }
  return fromNative(m, result);
}

/** Calls each function among `values` as a pattern's replacer is called. */
export function callBack(m: Machine, values: readonly Value[], shape: Shape, region: number = REGIONS.frozen): void {
  noteCalls(m, values);
  for (const { alt, guard } of values.flat()) {
    if (!["closure", "token", "builtin"].includes(alt.kind)) continue;
    const once = (): void => {
      const handle = m.handle();
      const args = tabulate(lengthOf(handle), (index: Term) =>
        unknown(shape, inside("element", handle, index), region),
      );
      inspect(m, [m.call(only(alt), unknownReceiver(m), args)]);
    };
    m.branch(guard.free.every((free) => m.scope.includes(free)) ? guard : m.coin(), () => anyNumberOfTimes(m, once));
  }
}

export function callHarmless(m: Machine, name: string, spec: Harmless, call: Invocation): Value {
  const folded = spec.varies && !(m.mode.script && name.endsWith("localeCompare")) ? undefined : fold(m, name, call);
  if (folded) return folded;
  const values = [...(name.includes(".prototype.") ? [call.self] : []), ...elementsOf(call.args)];
  if (spec.iterates) refuseIterators(m, values);
  if (spec.callsInto !== undefined) refuseMethods(m, name, argument(call.args, spec.callsInto));
  const hooked = (spec.converts === false && name.startsWith("console.") ? runHooks : inspect)(m, values);
  if (spec.forwards && hooked && elementsOf(call.args).some((arg) => arg.some(({ alt }) => !isPlain(alt))))
    m.refuse(`options that \`${name}\` hands to an element's own method`, "Call that method yourself.");
  if (spec.callsBack) callBack(m, values, ANY);
  const primitive = (value: Value): boolean =>
    value.every(({ alt }) => isPlain(alt) || (alt.kind === "regexp" && !alt.flags.includes("y")));
  const stable = !spec.varies && knownItems(call.args) && values.every(primitive);
  const keys = stable
    ? values.map((value) =>
        value[0]?.alt.kind === "regexp" && value.length === 1 ? key(idOf(value[0].alt)) : keyTerm(m, value),
      )
    : [];
  const handle = stable ? inside(name, ...keys) : m.handle();
  m.lose(handle, `where it comes out of \`${name.replace(/^\w+\.prototype\./, "")}\`, which is not modelled exactly`);
  if (spec.throws && stable && m.mode.rounds === undefined) m.failIf(applyNamed("throws", "Bool", [handle]));
  else if (spec.throws || hooked || (spec.converts !== false && !values.every(primitive))) m.mayFail();
  const holdsObjects = spec.returns.some((part) => part.kind === "object" || part.kind === "any");
  return unknown(spec.returns, handle, holdsObjects ? m.allocateRegion(`result ${m.site()}`, stable) : REGIONS.frozen);
}

export const HARMLESS_NATIVES: Natives = Object.fromEntries(
  ROWS.flatMap(([name, row]) => {
    if (!row.returns) return [];
    const spec = { ...row, returns: [row.returns].flat().flatMap(shapeOf) };
    return [[name, (m: Machine, call: Invocation) => callHarmless(m, name, spec, call)]];
  }),
);
