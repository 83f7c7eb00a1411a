// The types of what passes between an entry and a client. A vendor's are huge, and hold instances of its classes.
//
// Sound because what is cut off is `unknown`, and a member that may run code is opaque, so using it is unsupported.
// The exception is a class of values, whose methods a proof lists among its assumptions.
import type * as TS from "typescript";
import { type DataType, type ObjectType, UNKNOWN } from "../../../runtime/data-type.js";
import { ts } from "../../typescript.js";
import { membersOf } from "../injection/code-types.js";
import { perProject } from "../per-project.js";
import type { Project } from "../project.js";
import { isPromise, Reducer } from "../types.js";
import { isBuiltinClass, isCallable, publicProperties } from "./members.js";

const MAX_DEPTH = 6;
const CONVERSIONS = ["toString", "toJSON", "valueOf"];

/** As many levels of objects as fit, so that one large property does not crowd out the rest. */
export const clientType = perProject((project, type: TS.Type): DataType => {
  let reduced = UNKNOWN;
  for (let depth = 1; depth <= MAX_DEPTH; depth++) {
    const reducer = new ClientReducer(project, depth);
    const result = reducer.reduce(type);
    if (depth === 1 || !reducer.isSpent) reduced = result;
    if (reducer.isSpent || !reducer.wasCut) break;
  }
  return reduced;
});

/** Only the first levels, where a claim compares. The client checks the rest as it always has. */
export const argumentType = perProject((project, type: TS.Type) => new ClientReducer(project, 2).reduce(type));

const methodsOf = perProject((project, type: TS.Type): { name: string; signatures: readonly TS.Signature[] }[] => {
  const { checker } = project;
  return publicProperties(project, type).flatMap((symbol) => {
    const signatures = checker.getNonNullableType(checker.getTypeOfSymbol(symbol)).getCallSignatures();
    return signatures.length > 0 ? [{ name: symbol.name, signatures }] : [];
  });
});

/**
 * Whether it is a library's class of values, such as a Decimal or an ObjectId. Each of its methods gives an answer at
 * once and takes no function, and it converts to a primitive or combines with others of its kind.
 */
function isValueClass(project: Project, type: TS.Type, seen = new Set<TS.Type>()): boolean {
  const { checker, options } = project;
  const files = type.getSymbol()?.declarations?.map((node) => node.getSourceFile()) ?? [];
  const methods = methodsOf(project, type);
  if (methods.length === 0 || isBuiltinClass(project, type)) return false;
  const signatures = methods.flatMap((method) => method.signatures);
  // A client's own package may be listed too, for its decorators and helpers.
  if (files.some(({ fileName }) => options.effectFree(fileName)))
    return signatures.every((each) => isPromise(project, each.getReturnType()) !== "yes");
  if (!signatures.every(({ declaration }) => declaration?.getSourceFile().isDeclarationFile)) return false;

  seen.add(type);
  const takes = (signature: TS.Signature, test: (type: TS.Type) => boolean): boolean =>
    signature.parameters.some((parameter) => membersOf(checker.getTypeOfSymbol(parameter)).some(test));
  const isAnswer = (result: TS.Type): boolean => {
    if (result.flags & ts.TypeFlags.Void || isPromise(project, result) !== "no") return false;
    if (seen.has(result) || isBuiltinClass(project, result)) return true;
    return (
      !(result.flags & ts.TypeFlags.Object) ||
      methodsOf(project, result).length === 0 ||
      isValueClass(project, result, seen)
    );
  };
  return (
    signatures.every((each) => !takes(each, isCallable) && membersOf(each.getReturnType()).every(isAnswer)) &&
    (methods.some(({ name }) => CONVERSIONS.includes(name)) ||
      signatures.some((each) => takes(each, (part) => part === type)))
  );
}

/** Whether it is an object of a library whose methods may act, as a query builder's do. */
export function couldAct(project: Project, type: TS.Type): boolean {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) || isBuiltinClass(project, type)) return false;
  const signatures = methodsOf(project, type).flatMap((method) => method.signatures);
  const isDeclaredOnly = ({ declaration }: TS.Signature): boolean =>
    !!declaration &&
    !(declaration as TS.MethodDeclaration).body &&
    project.files.role(declaration.getSourceFile()) !== "platform";
  return signatures.length > 0 && signatures.every(isDeclaredOnly) && !isValueClass(project, type);
}

class ClientReducer extends Reducer {
  wasCut = false;

  constructor(
    project: Project,
    private levels: number,
  ) {
    super(project);
  }

  get isSpent(): boolean {
    return this.budget <= 0;
  }

  protected override object(type: TS.Type): DataType {
    if (isValueClass(this.project, type)) return this.value(type);
    if (this.levels === 0) {
      this.wasCut = true;
      return UNKNOWN;
    }
    this.levels--;
    const object = super.object(type);
    this.levels++;
    return object.kind === "object"
      ? { ...object, properties: object.properties.map((each) => ofEntity(type, each)) }
      : object;
  }

  /** Of a method's result, only a primitive or another of the class is kept. */
  private value(type: TS.Type): DataType {
    const { levels } = this;
    this.levels = 0;
    const { wasCut } = this;
    const methods = methodsOf(this.project, type).map(({ name, signatures }) => {
      const [result, other] = new Set(signatures.map((signature) => signature.getReturnType()));
      return { name, result: other ? UNKNOWN : this.reduceNonNull(result!) };
    });
    Object.assign(this, { levels, wasCut });
    return { kind: "instance", name: type.getSymbol()?.name ?? "value", methods };
  }
}

/**
 * A member of one of the program's own classes. An ORM fills in only the fields that it was asked for, whatever the
 * class declares, and a getter would run unread.
 */
function ofEntity(type: TS.Type, property: ObjectType["properties"][number]): ObjectType["properties"][number] {
  const declarations = type.getProperty(property.name)?.declarations ?? [];
  const own = declarations.filter((node) => !node.getSourceFile().isDeclarationFile);
  if (own.some(ts.isGetAccessor)) return { ...property, type: { kind: "opaque", text: `get ${property.name}()` } };
  return own.some(ts.isPropertyDeclaration) ? { ...property, optional: true } : property;
}
