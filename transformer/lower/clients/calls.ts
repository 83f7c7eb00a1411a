// What a client's declarations say of one call, with its overload chosen and its type arguments filled in.
//
// Sound because the runtime checks all that a proof takes from these. A call without them gives arbitrary data.
import type * as TS from "typescript";
import { type TupleType, UNKNOWN } from "../../../runtime/data-type.js";
import { importedFiles } from "../../internals.js";
import type { CallTypes, Expr, GivenClient } from "../../ir/nodes.js";
import { reachable } from "../../reachable.js";
import { ts } from "../../typescript.js";
import { isDiscarded } from "../assignments.js";
import { perProject } from "../per-project.js";
import type { Project } from "../project.js";
import { isAccess, unwrap, wrapped } from "../syntax.js";
import { isPromise } from "../types.js";
import type { Unit } from "../unit.js";
import { entitiesIn } from "./entities.js";
import { isCallable, membersOf, publicProperties } from "./members.js";
import { argumentType, clientType, couldAct } from "./types.js";

type Call = TS.CallExpression | TS.TaggedTemplateExpression;

/** A dependency's files go together, since some are reached by other means than imports. */
function sourceOf({ program, files }: Project, file: TS.SourceFile): unknown {
  return (program.isSourceFileFromExternalLibrary(file) && files.packageOf(file.fileName)?.folder) || file;
}

/**
 * The layers that may adopt a client or declare a scope, and all that they import. Most programs have none. The
 * declarations of a built layer do not say what it does, but those of the bundled ones adopt nothing.
 */
const sourcesOfClients = perProject((project): Set<unknown> => {
  const { program, options, files } = project;
  const mayDeclare = (file: TS.SourceFile): boolean =>
    options.trusted(file.fileName) &&
    files.packageOf(file.fileName)?.name !== "ts-surety" &&
    (file.isDeclarationFile || /\b(?:adopt|scope)\b/.test(file.text));
  const found = reachable(program.getSourceFiles().filter(mayDeclare), (file) =>
    importedFiles(program, file).filter((next) => files.role(next) === "other"),
  );
  return new Set([...found].map((file) => sourceOf(project, file)));
});

/** A type that the application wrote says nothing of a client, whatever it is cast to. */
function isClients(project: Project, { declaration }: TS.Signature): boolean {
  const file = declaration?.getSourceFile();
  if (!file || project.files.role(file) !== "other") return false;
  const isHelper = ts.isFunctionDeclaration(declaration!) && !project.options.trusted(file.fileName);
  return !isHelper && sourcesOfClients(project).has(sourceOf(project, file));
}

export function typesOfCall({ project, purpose }: Unit, node: Call): { types?: CallTypes } {
  if (purpose !== "proof" || sourcesOfClients(project).size === 0) return {};
  const { checker } = project;
  const callee = unwrap(ts.isCallExpression(node) ? node.expression : node.tag);
  if (!["declared", "library"].includes(project.names.resolve(callee)?.kind ?? "declared")) return {};
  const signature = checker.getResolvedSignature(node);
  if (!signature || !isClients(project, signature)) return {};
  const receiver = isAccess(callee)
    ? checker.getNonNullableType(checker.getTypeAtLocation(callee.expression))
    : undefined;
  const returned = signature.getReturnType();
  const async = isPromise(project, returned);
  const result = checker.getAwaitedType(returned);
  const acts = async === "yes" ? isChained(node) : couldAct(project, returned);
  const gives = acts && (reboundArgument(project, node, returned) ?? given(project, returned, receiver, 1));
  const callback = signature.parameters
    .map((each) => checker.getNonNullableType(checker.getTypeOfSymbol(each)))
    .find(isCallable);
  const handed = callback?.getCallSignatures()[0]!.parameters.map((each) => checker.getTypeOfSymbol(each));
  const hands = handed?.map((type) =>
    couldAct(project, type) ? given(project, type, receiver, 3) : clientType(project, type),
  );
  const entities = entitiesIn(project, [returned, ...(handed ?? [])]).map((entity): Expr => ({
    kind: "global",
    id: project.idOf(entity),
    span: project.files.span(node),
  }));
  const updates = updatedArgument(project, signature);
  return {
    types: {
      params: argumentsOf(project, node, signature),
      result: result && !gives && !isUnused(node) ? clientType(project, result) : UNKNOWN,
      async,
      ...(gives && { gives }),
      ...(hands && { hands }),
      ...(entities.length > 0 && { entities }),
      ...(updates >= 0 && { updates }),
    },
  };
}

function argumentsOf(project: Project, node: Call, signature: TS.Signature): TupleType {
  const args = ts.isCallExpression(node) && !node.arguments.some(ts.isSpreadElement) ? node.arguments : [];
  const elements = args.map((_, position) => {
    const type = signature.getTypeParameterAtPosition(position);
    const reduced = argumentType(project, type);
    // Claims see no callback, no client, and none of the calls in a batch.
    const isHidden = reduced.kind === "opaque" || (reduced.kind === "tuple" && position === 0);
    return isHidden || couldAct(project, type) ? UNKNOWN : reduced;
  });
  return { kind: "tuple", elements, required: 0, rest: UNKNOWN };
}

function isUnused(node: TS.Node): boolean {
  const { parent } = wrapped(node);
  return ts.isAwaitExpression(parent) ? isUnused(parent) : isDiscarded(node);
}

/** Whether a promise is used for a method of the client's own, as in `list().autoPagingToArray()`. */
function isChained(node: Call): boolean {
  const { parent } = wrapped(node);
  return ts.isPropertyAccessExpression(parent) && !(parent.name.text in Promise.prototype);
}

function given(project: Project, type: TS.Type, receiver: TS.Type | undefined, depth: number): GivenClient {
  const { checker } = project;
  const names = publicProperties(project, type).map(({ name }) => name);
  const isLike = (other: TS.Type): boolean => names.every((name) => other.getProperty(name));
  const members = membersOf(project, type, depth);
  if (receiver && isLike(receiver)) return { kind: "client", like: {}, members };
  const part = receiver && publicProperties(project, receiver).find((each) => checker.getTypeOfSymbol(each) === type);
  return { kind: "client", ...(part && { like: { part: part.name } }), members };
}

/** As in `manager.withRepository(orders)`, which gives another of what it was given. */
function reboundArgument(project: Project, node: Call, returned: TS.Type): GivenClient | undefined {
  const args = ts.isCallExpression(node) ? node.arguments : [];
  const argument = args.findIndex((each) => project.checker.getTypeAtLocation(each) === returned);
  return argument < 0 ? undefined : { kind: "client", like: { argument }, members: membersOf(project, returned, 1) };
}

/** As in `save<T>(entity: T): Promise<T & Entity>`, or the same for arrays. */
function updatedArgument({ checker }: Project, { declaration }: TS.Signature): number {
  const generic = declaration && !ts.isJSDocSignature(declaration) && checker.getSignatureFromDeclaration(declaration);
  if (!generic) return -1;
  const single = (type: TS.Type): TS.Type => (checker.isArrayType(type) ? type.getNumberIndexType()! : type);
  const returned = generic.getReturnType();
  const isWrapped = returned.getSymbol()?.name === "Promise";
  const result = single((isWrapped && checker.getTypeArguments(returned as TS.TypeReference)[0]) || returned);
  const results = result.isIntersection() ? result.types : [result];
  return generic.parameters.findIndex((parameter) => {
    const type = single(checker.getTypeOfSymbol(parameter));
    return type.isTypeParameter() && results.includes(type);
  });
}
