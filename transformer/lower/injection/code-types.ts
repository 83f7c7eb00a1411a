// What a declared type says of the code in a value. It only suggests what may be injected: the door checks.
import type * as TS from "typescript";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";

export const membersOf = (type: TS.Type): TS.Type[] => (type.isUnion() ? type.types : [type]);

export const isNullish = ({ flags }: TS.Type): boolean => (flags & (ts.TypeFlags.Null | ts.TypeFlags.VoidLike)) !== 0;

export const isObject = ({ flags }: TS.Type): boolean =>
  (flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;

export const isCallable = (type: TS.Type): boolean =>
  membersOf(type).some((each) => each.getCallSignatures().length + each.getConstructSignatures().length > 0);

export function isPublic({ valueDeclaration, escapedName }: TS.Symbol): boolean {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  return !(flags & ts.ModifierFlags.NonPublicAccessibilityModifier) && !(escapedName as string).startsWith("__#");
}

/** The class whose instances are of the type. */
export function classOfType(type: TS.Type): TS.ClassLikeDeclaration | undefined {
  const isClassItself = type.getConstructSignatures().length > 0;
  return isClassItself ? undefined : type.getSymbol()?.declarations?.find(ts.isClassLike);
}

/** Whether it is a function, or an object with a method within `depth` properties. Built-in data has none. */
export function holdsCode(project: Project, type: TS.Type, depth = 2): boolean {
  return membersOf(type).some((each) => {
    if (!isObject(each) || isCallable(each)) return isObject(each);
    const isBuiltIn = each
      .getSymbol()
      ?.declarations?.some((node) => project.files.role(node.getSourceFile()) === "platform");
    if (depth === 0 || (isBuiltIn && !each.aliasSymbol && !each.symbol.name.startsWith("__"))) return false;
    if (project.checker.isArrayLikeType(each) || (each.isIntersection() && !each.types.every(isObject))) return false;
    return each
      .getProperties()
      .some((property) => holdsCode(project, project.checker.getTypeOfSymbol(property), depth - 1));
  });
}

/** The files that declare a type's signatures and members, apart from the platform's. */
export function declaringFiles({ files }: Project, type: TS.Type): TS.SourceFile[] {
  const signatures = [...type.getCallSignatures(), ...type.getConstructSignatures()];
  const nodes = [
    ...signatures.map(({ declaration }) => declaration),
    ...type.getProperties().map(({ declarations }) => declarations?.[0]),
  ];
  const own = classOfType(type);
  const declared = new Set((own ? [own] : nodes).flatMap((node) => node?.getSourceFile() ?? []));
  return [...declared].filter((file) => files.role(file) !== "platform");
}

/** The entry of `effectFree` that a type belongs to. The program may have added members to it, as to Express's. */
export function unreadSourceOf(project: Project, type: TS.Type): string | undefined {
  const sourceOf = ({ fileName }: TS.SourceFile): string | undefined => project.options.effectFree(fileName);
  const home = type.getSymbol()?.declarations?.[0];
  const named = home && !type.symbol.name.startsWith("__") ? sourceOf(home.getSourceFile()) : undefined;
  if (named !== undefined) return named;
  const sources = declaringFiles(project, type).map(sourceOf);
  return sources.includes(undefined) ? undefined : sources[0];
}
