// How the door gets to a variable that is data only by its declared type.
import type * as TS from "typescript";
import type { Definition } from "../../ir/definition.js";
import { fieldId } from "../../ir/ids.js";
import type { Step } from "../../ir/program.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import { isMarkable } from "./sources.js";

/** Nothing for a `#private` field, or for a variable of another package. */
export function stepToData(project: Project, { id, name, isOuter, staticOf }: Definition): Step | undefined {
  const [holder, field] = id.split(fieldId("", ""));
  const member = staticOf ? name : field;
  const origin = project.origins.get(staticOf?.owner ?? holder!);
  const root = origin?.kind === "declared" ? (origin.declaration as TS.NamedDeclaration).name : undefined;
  if (!root || !ts.isIdentifier(root) || !isMarkable(project, root.getSourceFile())) return undefined;
  if (isOuter) return member === undefined ? { kind: "variable", name } : undefined;
  if (member !== undefined && !/^[\w$]+$/.test(member)) return undefined;
  return { kind: "constant", mark: { kind: "variable", id, span: project.files.span(root), member } };
}
