// Boundary types. Sound because every case admits at least the values of the TypeScript type, and
// whatever is not understood, or is too large, is `unknown`.
import path from "node:path";
import type * as TS from "typescript";
import { ANY_ARGUMENTS, type DataType, type ObjectType, type TupleType, UNKNOWN } from "../../runtime/data-type.js";
import type { EffectExpr } from "../ir/nodes.js";
import { ts } from "../typescript.js";
import { effectGlobal, effectNameOf } from "./effect-names.js";
import { membersOf } from "./injection/code-types.js";
import type { Project } from "./project.js";
import { hasModifier } from "./syntax.js";

const MAX_TYPE_NODES = 2000;
const MAX_TYPE_DEPTH = 16;

const NUMBER: DataType = { kind: "number" };
const STRING: DataType = { kind: "string" };
const CLONED =
  /^(Date|RegExp|(Eval|Range|Reference|Syntax|Type|URI)?Error|ArrayBuffer|DataView|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$/;
const NOT_DATA = /^(Promise|PromiseLike|Function|WeakMap|WeakSet|WeakRef)$/;

function dataType(project: Project, type: TS.Type): DataType {
  return new Reducer(project).reduce(type);
}

/** The type of a global, which only matters as far as it is data. A service's or a schema's would be huge. */
export function declaredType(project: Project, type: TS.Type): DataType {
  return new DataReducer(project, (member) => isRequiredMethod(member) || isOwnAccessor(member)).reduce(type);
}

/** The type of a value that no door checks. Only calls of its methods show, while any use may run an accessor. */
export function uncheckedType(project: Project, type: TS.Type): DataType {
  return new DataReducer(project, isOwnAccessor).reduce(type);
}

/** Gives the type of a parameter, or of a property of `holder`, in place of `reduce`. */
export type Injector = (symbol: TS.Symbol, holder: TS.Type | undefined, reduce: () => DataType) => DataType;

const NO_INJECTOR: Injector = (_symbol, _holder, reduce) => reduce();

export function parametersOf(
  project: Project,
  signature: TS.Signature,
  inject = NO_INJECTOR,
): { params: TupleType; paramNames: string[] } {
  const { checker } = project;
  const params: TupleType = { kind: "tuple", elements: [], required: 0 };
  const paramNames: string[] = [];
  for (const symbol of signature.getParameters()) {
    const node =
      symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
    const name = node && !ts.isIdentifier(node.name) ? `argument ${paramNames.length + 1}` : symbol.name;
    const type = checker.getTypeOfSymbol(symbol);
    if (node?.dotDotDotToken) {
      const tail = asTuple(new Reducer(project).reduceNonNull(type));
      if (tail.required > 0) params.required = params.elements.length + tail.required;
      params.elements.push(...tail.elements);
      paramNames.push(...tail.elements.map((_, index) => `${name}[${index}]`));
      if (tail.rest) params.rest = tail.rest;
      if (tail.rest) paramNames.push(name);
      break;
    }
    const reduced = inject(symbol, undefined, () => new Reducer(project, inject).reduce(type));
    const mayBeMissing = node && (node.initializer !== undefined || checker.isOptionalParameter(node));
    params.elements.push(mayBeMissing ? union([reduced, { kind: "undefined" }]) : reduced);
    if (!mayBeMissing) params.required = params.elements.length;
    paramNames.push(name);
  }
  return { params, paramNames };
}

export function isPromise(project: Project, returned: TS.Type): EffectExpr["async"] {
  const answers = new Set(
    membersOf(returned).map((type): EffectExpr["async"] => {
      if (type.getProperty("then")) return "yes";
      const { Any, Unknown, NonPrimitive, Instantiable, Object } = ts.TypeFlags;
      const isVague = type.flags & Object ? dataType(project, type).kind === "unknown" : false;
      return isVague || type.flags & (Any | Unknown | NonPrimitive | (Instantiable & ~ts.TypeFlags.StringLike))
        ? "maybe"
        : "no";
    }),
  );
  return answers.size === 1 ? [...answers][0]! : "maybe";
}

export class Reducer {
  protected readonly checker: TS.TypeChecker;
  private readonly nullable: boolean;
  private readonly open = new Map<TS.Type, { id?: number }>();
  protected budget = MAX_TYPE_NODES;
  private nextId = 0;
  metTypeParameter = false;

  constructor(
    protected readonly project: Project,
    private readonly inject = NO_INJECTOR,
  ) {
    this.checker = project.checker;
    const { strictNullChecks, strict } = project.program.getCompilerOptions();
    // `strict` is the default from TypeScript 6 on.
    this.nullable = !(strictNullChecks ?? strict ?? Number.parseInt(ts.versionMajorMinor) >= 6);
  }

  reduce(type: TS.Type): DataType {
    const reduced = this.reduceNonNull(type);
    return this.nullable ? union([reduced, { kind: "null" }, { kind: "undefined" }]) : reduced;
  }

  reduceNonNull(type: TS.Type): DataType {
    const simple = primitive(this.checker, type);
    if (simple) return simple;
    const enclosing = this.open.get(type);
    if (enclosing) return { kind: "back", id: (enclosing.id ??= this.nextId++) };
    if (this.open.size >= MAX_TYPE_DEPTH || this.budget <= 0) return UNKNOWN;
    const binder: { id?: number } = {};
    this.open.set(type, binder);
    const body = this.compound(type);
    this.open.delete(type);
    return binder.id === undefined ? body : { kind: "recursive", id: binder.id, body };
  }

  private compound(type: TS.Type): DataType {
    this.budget--;
    if (type.isUnion()) {
      if (type.types.length > MAX_TYPE_NODES) return this.widened(type);
      this.budget -= type.types.length >> 3;
      return union(type.types.map((member) => (this.isAnyNumber(member, type) ? NUMBER : this.reduceNonNull(member))));
    }
    if (type.flags & ts.TypeFlags.Instantiable) {
      this.metTypeParameter = true;
      const bound = this.checker.getBaseConstraintOfType(type);
      return bound && bound !== type ? this.reduceNonNull(bound) : UNKNOWN;
    }
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return UNKNOWN;
    // A value of an intersection is a value of each part, so a brand can be dropped.
    for (const part of type.isIntersection() ? type.types : [type]) {
      const known = primitive(this.checker, part) ?? this.special(part);
      if (known) return known;
    }
    return union([this.object(type), ...this.sequencesOf(type)]);
  }

  /** Any number is of a numeric enum, as its flags are when combined. Some of its members are only themselves. */
  private isAnyNumber(member: TS.Type, among: TS.UnionType): boolean {
    if (!member.isNumberLiteral() || !(member.flags & ts.TypeFlags.EnumLiteral)) return false;
    const whole = this.checker.getBaseTypeOfLiteralType(member);
    return whole === among || (whole.isUnion() && whole.types.every((each) => among.types.includes(each)));
  }

  /** The arrays and strings that are of an object type, as any array is of `Record<string, any>`. */
  private sequencesOf(type: TS.Type): DataType[] {
    const { checker } = this;
    const properties = checker.getPropertiesOfType(type);
    const index = type.getStringIndexType();
    const required = properties.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
    const admits = (prototype: object): boolean => {
      const has = ({ name }: TS.Symbol): boolean =>
        /^(\d+|__@iterator.*)$/.test(name) || Object.hasOwn(prototype, name);
      return required.every(has) && (index ? (index.flags & ts.TypeFlags.Any) !== 0 : required.length > 0);
    };
    const isText = admits(String.prototype) && checker.isTypeAssignableTo(checker.getStringType(), type);
    const hasOnlyArrayData = required.every(
      (each) => /^(\d+|length)$/.test(each.name) || checker.getTypeOfSymbol(each).getCallSignatures().length > 0,
    );
    const array: DataType = { kind: "array", element: UNKNOWN };
    return [...(admits(Array.prototype) && hasOnlyArrayData ? [array] : []), ...(isText ? [STRING] : [])];
  }

  /** Whether objects of the type are made by the platform or by another package, and have methods or getters. */
  private isOfLibrary(symbols: TS.Symbol[]): boolean {
    const { files } = this.project;
    const own = files.packageOf(path.join(files.root, "tsconfig.json"));
    const isDeclared = (node: TS.Node): boolean => {
      const file = node.getSourceFile();
      if (files.role(file) === "platform") return (node.parent as TS.InterfaceDeclaration).name?.text !== "Object";
      const isInstalled =
        file.fileName.includes("/node_modules/") || files.packageOf(file.fileName)?.folder !== own?.folder;
      return file.isDeclarationFile && isInstalled;
    };
    // A getter that the program has, or leaves to its subclasses, is not the library's.
    const isOwnGetter = (node: TS.Node): boolean =>
      !node.getSourceFile().isDeclarationFile &&
      (ts.isGetAccessor(node) || (ts.isPropertyDeclaration(node) && hasModifier(node, ts.SyntaxKind.AbstractKeyword)));
    if (symbols.some(({ declarations }) => declarations?.some(isOwnGetter))) return false;
    return symbols.some(
      ({ flags, declarations }) =>
        flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor) && declarations?.some(isDeclared),
    );
  }

  private widened(type: TS.UnionType): DataType {
    const bases = new Set(type.types.map((member) => this.checker.getBaseTypeOfLiteralType(member)));
    return bases.size > MAX_TYPE_DEPTH
      ? UNKNOWN
      : union([...bases].map((base) => primitive(this.checker, base) ?? UNKNOWN));
  }

  private special(type: TS.Type): DataType | undefined {
    const { checker, project } = this;
    if (!(type.flags & ts.TypeFlags.Object)) return undefined;
    const argument = (index: number): DataType => {
      const found = checker.getTypeArguments(type as TS.TypeReference)[index];
      return found ? this.reduce(found) : UNKNOWN;
    };
    if (checker.isTupleType(type)) return this.tuple(type as TS.TupleTypeReference);
    if (checker.isArrayType(type)) return { kind: "array", element: argument(0) };

    const roles = type.getSymbol()?.declarations?.map((node) => project.files.role(node.getSourceFile())) ?? [];
    const name = roles.includes("platform") ? type.symbol.name : "";
    if (name === "Set" || name === "ReadonlySet") return { kind: "set", element: argument(0) };
    if (name === "Map" || name === "ReadonlyMap") return { kind: "map", key: argument(0), value: argument(1) };
    if (name === "Buffer") return { kind: "instance", name: "Uint8Array", isBuffer: true };
    if (CLONED.test(name)) return { kind: "instance", name };
    if (/^(Object|String|Number|Boolean|ArrayLike|Iterable)$/.test(name)) return UNKNOWN;

    const effect = roles.includes("api") ? effectNameOf(checker, type) : undefined;
    if (effect !== undefined) return { kind: "effect", name: effect, global: effectGlobal(project, effect) };
    const isCallable = type.getCallSignatures().length + type.getConstructSignatures().length > 0;
    if (isCallable || NOT_DATA.test(name) || roles.includes("api")) return opaque(checker, type);
    const element = checker.isArrayLikeType(type) && type.getNumberIndexType();
    return element ? { kind: "array", element: this.reduce(element) } : undefined;
  }

  private tuple(type: TS.TupleTypeReference): DataType {
    const { elementFlags, fixedLength } = type.target;
    const types = this.checker.getTypeArguments(type).slice(0, elementFlags.length);
    const reduced = types.map((each, index) => {
      if (elementFlags[index]! & ts.ElementFlags.Variadic) return UNKNOWN;
      const isOptional = elementFlags[index]! & ts.ElementFlags.Optional;
      return isOptional ? union([this.reduce(each), { kind: "undefined" }]) : this.reduce(each);
    });
    const required = elementFlags.slice(0, fixedLength).filter((flags) => flags & ts.ElementFlags.Required).length;
    const tail = reduced.slice(fixedLength);
    return {
      kind: "tuple",
      elements: reduced.slice(0, fixedLength),
      required,
      ...(tail.length > 0 && { rest: union(tail) }),
    };
  }

  protected object(type: TS.Type): DataType {
    const symbols = this.checker
      .getPropertiesOfType(type)
      .filter(({ escapedName }) => !/^__[@#]/.test(escapedName as string));
    const index = type.getStringIndexType();
    // Strings and arrays are of such types too.
    if (!index && symbols.every(({ name }) => name === "length")) return UNKNOWN;
    if (symbols.length > MAX_TYPE_NODES) return UNKNOWN;
    this.budget -= symbols.length;
    const properties = symbols.map((symbol): ObjectType["properties"][number] => {
      const optional = (symbol.flags & ts.SymbolFlags.Optional) !== 0;
      const reduce = (): DataType => this.reduce(this.checker.getTypeOfSymbol(symbol));
      return { name: symbol.name, type: this.inject(symbol, type, reduce), optional };
    });
    // Keys that are numbers, or that follow a pattern, are declared too.
    const hasOtherKeys = this.checker
      .getIndexInfosOfType(type)
      .some(({ keyType }) => !(keyType.flags & ts.TypeFlags.ESSymbolLike));
    const library = this.isOfLibrary(symbols) && (type.aliasSymbol ?? type.getSymbol())?.name.replace(/^__.*/, "");
    return {
      kind: "object",
      properties,
      ...(index ? { index: this.reduce(index) } : hasOtherKeys && library === false && { index: UNKNOWN }),
      ...(library !== false && { library: library || "library's object" }),
    };
  }
}

/** Takes an object that has a member of some kind for code, whatever else it has. */
class DataReducer extends Reducer {
  constructor(
    project: Project,
    private readonly isCode: (member: TS.Symbol) => boolean,
  ) {
    super(project);
  }

  protected override object(type: TS.Type): DataType {
    return this.checker.getPropertiesOfType(type).some(this.isCode)
      ? { kind: "opaque", text: "an object with methods" }
      : super.object(type);
  }
}

function isRequiredMethod({ flags, name }: TS.Symbol): boolean {
  const { Method, Optional } = ts.SymbolFlags;
  return (flags & (Method | Optional)) === Method && !/^__[@#]|^#/.test(name);
}

const isOwnAccessor = ({ declarations = [] }: TS.Symbol): boolean =>
  declarations.some((node) => ts.isAccessor(node) && !node.getSourceFile().isDeclarationFile);

function primitive(checker: TS.TypeChecker, type: TS.Type): DataType | undefined {
  const { flags } = type;
  const is = ts.TypeFlags;
  if (type.isStringLiteral()) return { kind: "literal", value: type.value };
  if (type.isNumberLiteral() && Number.isFinite(type.value)) return { kind: "literal", value: type.value };
  if (flags & is.BooleanLiteral) return { kind: "literal", value: checker.typeToString(type) === "true" };
  if (flags & is.Boolean) return { kind: "boolean" };
  if (flags & is.Union) return undefined;
  if (flags & is.StringLike) return { kind: "string" };
  if (flags & is.NumberLike) return { kind: "number" };
  if (flags & is.BigIntLike) return { kind: "bigint" };
  if (flags & is.Undefined) return { kind: "undefined" };
  if (flags & is.Null) return { kind: "null" };
  return flags & is.ESSymbolLike ? opaque(checker, type) : undefined;
}

/** The getter by which a class declares the property. */
export const getterOf = ({ declarations }: TS.Symbol): TS.GetAccessorDeclaration | undefined =>
  declarations?.filter(ts.isGetAccessor).find(({ parent }) => ts.isClassLike(parent));

export function opaque(checker: TS.TypeChecker, type: TS.Type): DataType & { kind: "opaque" } {
  // The checker spells a type that is not in scope with its absolute path.
  return { kind: "opaque", text: checker.typeToString(type).replace(/import\("[^"]*"[^)]*\)\.?/g, "") };
}

/** Members are sorted, because the checker's order depends on what else it has looked at. */
export function union(types: DataType[]): DataType {
  if (types.length === 1) return types[0]!;
  const flat = types.flatMap((type) => (type.kind === "union" ? type.of : [type]));
  if (flat.some((type) => type.kind === "unknown")) return UNKNOWN;
  const members = new Map(flat.map((type) => [JSON.stringify(type), type]));
  const booleans = [true, false].map((value) => JSON.stringify({ kind: "literal", value }));
  if (booleans.every((key) => members.has(key))) {
    for (const key of booleans) members.delete(key);
    members.set(JSON.stringify({ kind: "boolean" }), { kind: "boolean" });
  }
  const of = [...members.keys()].sort().map((key) => members.get(key)!);
  return of.length === 1 ? of[0]! : { kind: "union", of };
}

function asTuple(type: DataType): TupleType {
  if (type.kind === "tuple") return type;
  return type.kind === "array" ? { ...ANY_ARGUMENTS, rest: type.element } : ANY_ARGUMENTS;
}
