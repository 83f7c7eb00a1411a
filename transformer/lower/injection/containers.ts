// Plain objects and collections that hold nothing but primitives and objects of `effectFree` code.
//
// Sound because such a container can do no more than a library's own object, which is what it is then taken for.
import type * as TS from "typescript";
import { spanOf, type Thing } from "../../points-to/graph.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import type { Catalogue } from "./catalogue.js";
import { isCallable, isObject, membersOf, unreadSourceOf } from "./code-types.js";
import { markableAt } from "./sources.js";

const CONTAINERS = ["record", "array", "set", "map"];
const MAX_DEPTH = 6;

/** The entry of `effectFree` whose objects `roots` hold, at any depth, if they hold no other code. */
export function libraryWithin(
  project: Project,
  catalogue: Catalogue,
  roots: readonly Thing[],
  type: TS.Type,
): string | undefined {
  const reached = new Set(roots);
  let source: string | undefined;
  let isLost = roots.length === 0;
  for (const thing of reached) {
    if (thing.kind === "unread") source ??= thing.name;
    else if (thing.kind === "unknown" || thing.kind === "data") isLost = true;
    else if (CONTAINERS.includes(thing.kind) && thing.declares.size === 0 && !thing.inherits) {
      const cells = [...thing.fields.values(), ...(hasOnlyNamedFields(project, thing) ? [] : [thing.loose])];
      for (const cell of cells) cell.things.forEach((inner) => reached.add(inner));
    } else if (thing.kind !== "primitive" && thing.kind !== "native") return undefined;
  }
  const found = isLost ? libraryOfElements(project, type) : source;
  return found !== undefined && !admitsOwnCode(project, catalogue, type) ? found : undefined;
}

/** A library may hand back the program's own objects, as a container does, and only the type shows it. */
function admitsOwnCode(project: Project, catalogue: Catalogue, type: TS.Type, depth = 0): boolean {
  return membersOf(type).some((each) => {
    if (!isObject(each)) return false;
    const members = each.getProperties().map((property) => project.checker.getTypeOfSymbol(property));
    const records = members.some(isCallable) ? catalogue.records(each) : [];
    if (depth > MAX_DEPTH || catalogue.classes(each).length + catalogue.clients(each).length + records.length > 0)
      return true;
    if (unreadSourceOf(project, each) !== undefined) return false;
    const parts = isBuiltIn(project, each)
      ? typeArguments(project, each)
      : [...members, ...elementTypes(project, each)];
    return parts.some((part) => admitsOwnCode(project, catalogue, part, depth + 1));
  });
}

/** Whether anything else that the object has was put there by the `effectFree` code that it was handed to. */
function hasOnlyNamedFields(project: Project, thing: Thing): boolean {
  const node = thing.unreadAt && markableAt(project, spanOf(thing), ts.isObjectLiteralExpression);
  const isNamed = ({ name }: TS.ObjectLiteralElement): boolean => !!name && !ts.isComputedPropertyName(name);
  return !!node && node.properties.every(isNamed) && !thing.writes.has(undefined) && !thing.builds.has(undefined);
}

/** Where the index has lost track, the type decides. A function's type does not say whose it is. */
function libraryOfElements(project: Project, type: TS.Type): string | undefined {
  const { StringLike, NumberLike, BooleanLike, BigIntLike, Null, VoidLike } = ts.TypeFlags;
  const scalar = StringLike | NumberLike | BooleanLike | BigIntLike | Null | VoidLike;
  const sources = elementTypes(project, project.checker.getNonNullableType(type))
    .flatMap(membersOf)
    .filter(({ flags }) => !(flags & scalar))
    .map((each) => (isObject(each) && !isCallable(each) ? unreadSourceOf(project, each) : undefined));
  return sources.includes(undefined) ? undefined : sources[0];
}

function isBuiltIn({ checker, files }: Project, type: TS.Type): boolean {
  const { name = "", declarations = [] } = type.getSymbol() ?? {};
  const isPlatform = declarations.some((node) => files.role(node.getSourceFile()) === "platform");
  return checker.isTupleType(type) || (isPlatform && !name.startsWith("__"));
}

const typeArguments = ({ checker }: Project, type: TS.Type): readonly TS.Type[] =>
  (type as TS.TypeReference).target ? checker.getTypeArguments(type as TS.TypeReference) : [];

/** Of an array, a set, a map or a dictionary. */
function elementTypes(project: Project, type: TS.Type): readonly TS.Type[] {
  if (isBuiltIn(project, type))
    return /^(Readonly)?(Array|Set|Map)$/.test(type.getSymbol()?.name ?? "") ? typeArguments(project, type) : [];
  const isDictionary = isObject(type) && !isCallable(type) && type.getProperties().length === 0;
  return isDictionary ? project.checker.getIndexInfosOfType(type).map((index) => index.type) : [];
}
