// The built-ins that make an object more than plain data, or less than writable.
import type { Call } from "./call.js";
import type { Cell, Thing } from "./graph.js";

const LOCKS = /^(Object|Reflect)\.(freeze|seal|preventExtensions|definePropert(y|ies))$/;

/** The others stand for many objects, or for none. */
const isProgramsOwn = ({ kind }: Thing): boolean => !["primitive", "data", "unknown", "builtin"].includes(kind);

function mayDescribeAccessor(thing: Thing, key: string): boolean {
  return thing.kind !== "record" || thing.declares.has(key);
}

/** Notes what the call of the built-in `name` does to its first argument, or makes. */
export function noteExotic(call: Call, name: string): void {
  const { heap } = call;
  const mark = (targets: Cell, flag: "isExotic" | "isLocked"): void =>
    heap.watch(targets, (thing) => isProgramsOwn(thing) && (thing[flag] = true));
  const made = (): Cell => heap.only(call.returnsNew("record"));
  const ifAccessorIn = (descriptors: Cell, targets: Cell): void => {
    for (const key of ["get", "set"]) {
      heap.watch(heap.read(descriptors, key), ({ kind }) => kind === "function" && mark(targets, "isExotic"));
      heap.watch(descriptors, (thing) => mayDescribeAccessor(thing, key) && mark(targets, "isExotic"));
    }
  };

  if (LOCKS.test(name)) mark(call.arg(0), "isLocked");
  if (name === "Proxy") mark(made(), "isExotic");
  if (name === "Proxy.revocable") {
    heap.store(call.returnsNew("record"), "proxy", heap.only(call.make("record", "proxy")));
    mark(heap.only(call.make("record", "proxy")), "isExotic");
  }
  if (name === "Object.create") heap.watch(call.argsFrom(0), () => mark(made(), "isExotic"));
  if (/^(Object|Reflect)\.setPrototypeOf$/.test(name)) heap.watch(call.arg(1), () => mark(call.arg(0), "isExotic"));
  if (/^(Object|Reflect)\.defineProperty$/.test(name)) ifAccessorIn(call.arg(2), call.arg(0));
  if (name === "Object.defineProperties") ifAccessorIn(heap.read(call.arg(1), undefined), call.arg(0));
  if (/^Object\.(setPrototypeOf|definePropert(y|ies))$/.test(name)) call.returns(call.arg(0));
}
