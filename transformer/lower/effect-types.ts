// The types of an effect. Its result is a copy, which has no functions and nothing that a class's getters give.
import type * as TS from "typescript";
import { ANY_ARGUMENTS, type DataType, isCode, UNKNOWN } from "../../runtime/data-type.js";
import type { EffectTypes } from "../ir/nodes.js";
import type { Global } from "../ir/program.js";
import { eachProperty } from "../ir/walk.js";
import { ts } from "../typescript.js";
import type { Project } from "./project.js";
import { getterOf, type Injector, isPromise, parametersOf, Reducer } from "./types.js";

/** How deep in what a factory returns its effects are looked for. */
const MAX_DEPTH = 3;

function resultType(project: Project, type: TS.Type): DataType {
  // The properties of a URL or of a Response are getters, though they are not declared so.
  const isOfPlatform = ({ symbol }: TS.Type): boolean =>
    symbol?.name in globalThis &&
    !!symbol.declarations?.some((node) => project.files.role(node.getSourceFile()) === "platform");
  const withoutGetters: Injector = (symbol, holder, reduce) =>
    getterOf(symbol) || isOfPlatform(holder!) ? { kind: "opaque", text: `get ${symbol.name}()` } : reduce();
  const result = new Reducer(project, withoutGetters).reduce(type);
  const mayBeCode = (of: DataType): boolean => (of.kind === "union" ? of.of.some(isCode) : isCode(of));
  const orLeftOut = (of: DataType): DataType =>
    mayBeCode(of) ? { kind: "union", of: [of, { kind: "undefined" }] } : of;
  const holders: Record<string, unknown>[] = [];
  eachProperty(result, (node, key) => void ((key === "optional" || key === "element") && holders.push(node)));
  for (const node of holders) {
    if (node.element) node.element = orLeftOut(node.element as DataType);
    else node.optional ||= mayBeCode(node.type as DataType);
  }
  return orLeftOut(result);
}

function typesOf(project: Project, type: TS.Type): EffectTypes {
  const [signature] = type.getCallSignatures();
  if (!signature) return { params: ANY_ARGUMENTS, result: UNKNOWN, async: "maybe" };
  const returned = signature.getReturnType();
  const awaited = project.checker.getAwaitedType(returned);
  return {
    params: parametersOf(project, signature).params,
    result: awaited ? resultType(project, awaited) : UNKNOWN,
    async: isPromise(project, returned),
  };
}

/** The types of the effect that a call of `effect` makes. */
export function effectSignature(project: Project, call: TS.CallExpression): EffectTypes & { isGeneric?: true } {
  const type = project.checker.getTypeAtLocation(call);
  const isInGeneric = ts.findAncestor(call, (node) => (node as TS.SignatureDeclaration).typeParameters !== undefined);
  return { ...typesOf(project, type), ...(isInGeneric && takesTypeParameter(project, type) && { isGeneric: true }) };
}

function takesTypeParameter(project: Project, effect: TS.Type): boolean {
  const reducer = new Reducer(project);
  for (const symbol of effect.getCallSignatures()[0]?.parameters ?? [])
    reducer.reduce(project.checker.getTypeOfSymbol(symbol));
  return reducer.metTypeParameter;
}

/** The effects in a layer's constant, with the types that a generic factory was given for them. */
export function effectsIn(project: Project, type: TS.Type, path: string[] = []): NonNullable<Global["effects"]> {
  const { checker, files } = project;
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return [];
  if (type.getProperty("effectName"))
    return takesTypeParameter(project, type) ? [] : [{ path, ...typesOf(project, type) }];
  const isOwn = ({ declarations = [] }: TS.Symbol): boolean =>
    declarations.every((node) => files.role(node.getSourceFile()) === "other" && !ts.isMethodDeclaration(node));
  return (path.length < MAX_DEPTH ? type.getProperties().filter(isOwn) : []).flatMap((symbol) =>
    effectsIn(project, checker.getTypeOfSymbol(symbol), [...path, symbol.name]),
  );
}
