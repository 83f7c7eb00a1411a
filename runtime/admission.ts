// What a call of an entry must pass before its body starts: what is injected, and then its arguments.
import type { DataType } from "./data-type.js";
import { DoorCheck } from "./door.js";
import { SuretyError } from "./error.js";
import { Fit, misfit, type Rules } from "./fit.js";
import { isUnchanging } from "./loading.js";
import type { Readers } from "./mark-format.js";
import type { Args } from "./model.js";
import type { Receipt } from "./receipt.js";
import { isScalar } from "./values.js";

export type Admission = (args: Args, self: unknown, readers?: Readers) => void;

const INJECT = "Inject what the program does. In a test, use stub for an effect, and fake for an object.";
const PASS_DATA =
  "Pass plain data of the declared type: validate it, or copy it, before the call. For the getters and methods of a class to be read, declare the parameter as that class.";

/** Makes the check for one entry, which throws what it refuses. `receipt` is linked. */
export function admissionFor(receipt: Receipt): Admission {
  const { entry, door = { members: [] }, takes, injected } = receipt;
  const check = new DoorCheck(door);
  let isCodeAtFault = false;
  const code: Rules["code"] = (type, value, path, holder) => {
    const global = type.kind === "opaque" ? type.global : undefined;
    const occupants = type.kind === "effect" ? [type] : door.arguments?.[global ?? ""];
    // The proof took what it never used to be anything at all, or else some object.
    if (!occupants) return global === undefined ? misfit(type, value, path) : undefined;
    const fault = check.faultAt(occupants, value, path, holder);
    isCodeAtFault ||= fault !== undefined;
    return fault;
  };
  const isFixed = (object: object): boolean => check.met.has(object) || isUnchanging(receipt, object);
  const rules: Rules = { untyped: takes?.untyped, code, isFixed };
  const { params, names = [] } = takes ?? { params: injected?.params && effectsIn(injected.params) };
  const receiver = injected?.self && effectsIn(injected.self);

  function faultInArguments(args: Args): string | undefined {
    if (params?.kind !== "tuple") return undefined;
    const { elements, required, rest } = params;
    let fit: Fit | undefined;
    for (let index = 0; index < Math.max(args.length, required); index++) {
      const [type, value] = [elements[index] ?? rest, args[index]];
      const isOmitted = value === undefined && index >= required && index < elements.length;
      if (!type || isOmitted || (isScalar(value) && value !== null && type.kind === typeof value)) continue;
      const name = index < elements.length ? names[index] : `${names.at(-1) ?? "rest"}[${index - elements.length}]`;
      const fault = (fit ??= new Fit(rules)).check(type, value, name ?? `arguments[${index}]`);
      if (fault) return fault;
    }
    return undefined;
  }

  return (args, self, readers) => {
    isCodeAtFault = false;
    const around = check.fault(self, readers) ?? (receiver && misfit(receiver, self, "this", rules));
    const fault = around ?? faultInArguments(args);
    if (fault === undefined) return;
    const why =
      around || isCodeAtFault ? `what is injected: ${fault}. ${INJECT}` : `its arguments: ${fault}. ${PASS_DATA}`;
    throw new SuretyError("argument", `${entry.name} was not proved for ${why}`);
  };
}

/** A version 1 receipt has whole types, of which only the effects are held to. */
function effectsIn(type: DataType, made = new Map<DataType, DataType>()): DataType {
  const holdsEffect = (node: unknown, seen = new Set<unknown>()): boolean =>
    !isScalar(node) &&
    !seen.has(node) &&
    ((node as DataType).kind === "effect" || Object.values(node!).some((part) => holdsEffect(part, seen.add(node))));
  if (made.has(type)) return made.get(type)!;
  if (!holdsEffect(type)) return { kind: "unknown" };
  const copy = { ...type, read: {} } as DataType & Record<string, unknown>;
  made.set(type, copy);
  const inner = (of: DataType): DataType => effectsIn(of, made);
  if (copy.kind === "union") copy.of = copy.of.map((member) => (holdsEffect(member) ? inner(member) : member));
  if (copy.kind === "tuple") copy.elements = copy.elements.map(inner);
  if (copy.kind === "object")
    copy.properties = copy.properties.flatMap((each) => (holdsEffect(each) ? { ...each, type: inner(each.type) } : []));
  for (const key of ["element", "rest", "index", "key", "value"])
    if (copy[key]) copy[key] = inner(copy[key] as DataType);
  return copy;
}
