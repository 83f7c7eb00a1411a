// Which parts of an entry's parameters are injected. Data keeps its type; each part that is code becomes a place.
import type * as TS from "typescript";
import type { DataType } from "../../../runtime/data-type.js";
import { get, literal } from "../../ir/build.js";
import type { Span } from "../../ir/nodes.js";
import type { Candidate, Entry, Place } from "../../ir/program.js";
import { eachProperty } from "../../ir/walk.js";
import { ts } from "../../typescript.js";
import { lineageOf } from "../classes.js";
import { effectNameOf } from "../effect-names.js";
import { lowerFn } from "../functions.js";
import { newUnit } from "../grammar.js";
import { injectedObject } from "../models/injected.js";
import type { ParameterPlace, Project } from "../project.js";
import { hasBody } from "../syntax.js";
import { getterOf, type Injector, opaque, parametersOf, union } from "../types.js";
import { adoptedClients } from "./adopted.js";
import type { Catalogue } from "./catalogue.js";
import { classOfType, holdsCode, isCallable, isNullish, isPublic, membersOf, unreadSourceOf } from "./code-types.js";
import { isMarkable, markOf, ordinalId } from "./sources.js";

export function injectedParameters(
  project: Project,
  signature: TS.Signature,
  entry: TS.Node,
): Pick<Entry, "params" | "paramNames"> {
  if (!project.options.hasDoor) return parametersOf(project, signature);
  const { checker, parameterPlaces } = project;
  let count = 0;
  /** Set inside an object of a library. All the code there is alike, so one place stands for it. */
  let library: { source: string; global?: string } | undefined;

  const register = (place: Omit<ParameterPlace, "entry">): string => {
    const id = `${ordinalId(project, entry)}::@argument::${count++}`;
    parameterPlaces.set(id, { ...place, entry });
    return id;
  };
  const inject: Injector = (symbol, holder, reduce) => {
    const type = checker.getTypeOfSymbol(symbol);
    if (library) {
      const reduced = reduce();
      for (const part of reduced.kind === "union" ? reduced.of : [reduced])
        if (part.kind === "opaque") part.global = library.global ??= register({ symbol, type, unread: library.source });
      return reduced;
    }
    const home = getterOf(symbol)?.getSourceFile();
    if (home && project.files.role(home) !== "platform" && !project.options.effectFree(home.fileName)) {
      // A plain object is of the class's type too.
      const getter = { kind: "opaque", text: `get ${symbol.name}()`, isGetter: true } as const;
      return union([reduce(), { ...getter, global: register({ symbol, type, holder }) }]);
    }
    const [only, other] = membersOf(type).filter((each) => !isNullish(each));
    if (!only || other || effectNameOf(checker, only) !== undefined) return reduce();
    if (isWhole(project, only) || injectedObject(project, only, entry.getSourceFile(), project.files.span(entry)))
      return { ...opaque(checker, type), global: register({ symbol, type, holder }) };
    const source = holdsCode(project, only) ? unreadSourceOf(project, only) : undefined;
    library = source === undefined ? undefined : { source };
    const reduced = reduce();
    library = undefined;
    return reduced;
  };

  const found = parametersOf(project, signature, inject);
  eachProperty(found.params, (node, key) => key === "kind" && keepApart(project, node as DataType));
  return found;
}

/** A function, an adopted client, or an object that is there for its methods alone. */
function isWhole(project: Project, type: TS.Type): boolean {
  const { checker } = project;
  if (isCallable(type)) return true;
  if (!holdsCode(project, type)) return false;
  const symbol = type.getSymbol();
  if (
    adoptedClients(project).some(
      (client) => client.type.getSymbol() === symbol || checker.isTypeAssignableTo(client.type, type),
    )
  )
    return true;
  const members = type
    .getProperties()
    .filter(isPublic)
    .map((each) => checker.getTypeOfSymbol(each));
  const isService = members.every((each) => holdsCode(project, each) && effectNameOf(checker, each) === undefined);
  return isService && unreadSourceOf(project, type) === undefined;
}

/** One place cannot stand for many objects, unless each has the same code there and that has no state. */
function keepApart(project: Project, type: DataType): void {
  const isChoice =
    type.kind === "union" && type.of.filter(({ kind }) => kind === "object" || kind === "recursive").length > 1;
  const many =
    type.kind === "object"
      ? type.index
      : type.kind === "tuple"
        ? type.rest
        : ["array", "set", "map", "recursive"].includes(type.kind) || isChoice
          ? type
          : undefined;
  eachProperty(many, (node, key) => {
    const place = key === "global" && node.kind === "opaque" && project.parameterPlaces.get(node.global as string);
    // The door cannot tell which member of a union an object was taken for.
    if (!place || place.unread !== undefined || (isMethod(place) && !isChoice)) return;
    // A getter runs as soon as it is read, so it stays a getter, of no known class.
    if (node.isGetter) place.holder = undefined;
    else delete node.global;
  });
}

export function isMethod({ symbol, holder }: ParameterPlace): boolean {
  return (
    holder !== undefined &&
    classOfType(holder) !== undefined &&
    (symbol.flags & (ts.SymbolFlags.Method | ts.SymbolFlags.GetAccessor)) !== 0
  );
}

/** The method or getter of a class whose instance is taken as data, and so has nothing that data lacks. */
export function methodPlace(
  project: Project,
  catalogue: Catalogue,
  { symbol, holder }: ParameterPlace,
  span: Span,
): Place | undefined {
  const owner = symbol.valueDeclaration?.parent;
  const node = classOfType(holder!)!;
  if (!owner || !ts.isClassLike(owner) || !isMarkable(project, owner.getSourceFile())) return undefined;
  const hasPrivateNames = lineageOf(project, node).some(({ members }) =>
    members.some(({ name }) => name && ts.isPrivateIdentifier(name)),
  );
  const overrides = (each: TS.ClassLikeDeclaration): boolean =>
    catalogue.instanceType(each).getProperty(symbol.name)?.valueDeclaration !== symbol.valueDeclaration;
  if (hasPrivateNames || !symbol.declarations?.some(hasBody) || catalogue.classes(holder!).some(overrides))
    return undefined;
  const made = { kind: "global", id: project.idOf(owner), span } as const;
  const getter = getterOf(symbol);
  const home = { value: () => made, isStatic: false };
  const method: Candidate = {
    kind: "method",
    name: symbol.name,
    mark: markOf(project, owner),
    value:
      getter && hasBody(getter)
        ? { kind: "function", fn: lowerFn(newUnit(project, getter, "proof"), getter, home) }
        : get(get(made, literal("prototype"), span), literal(symbol.name), span),
  };
  return { step: { kind: "argument" }, candidates: [method, { kind: "absent" }] };
}
