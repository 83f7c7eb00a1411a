// The front end: TypeScript's syntax tree and checker in, IR out.
import type * as TS from "typescript";
import type { GlobalId } from "../ir/nodes.js";
import type { Program } from "../ir/program.js";
import { define, namespaceMembers } from "./definitions.js";
import { type FoundEntry, findEntries } from "./entries.js";
import { factsOf } from "./facts.js";
import type { LowerOptions } from "./options.js";
import { Project } from "./project.js";
import { Analysis } from "./state/analysis.js";
import type { Definition } from "./state/definition.js";
import { Globals } from "./state/globals.js";

export type { FoundEntry, LowerOptions };

export interface Lowered {
  program: Program;
  entries: FoundEntry[];
  /** A file's exports. */
  globalsOf(sourceFile: TS.SourceFile): Map<string, GlobalId>;
}

export function lowerProgram(source: TS.Program, options: LowerOptions): Lowered {
  const project = new Project(source, options);
  const definitions = new Map<GlobalId, Definition>();
  const definition = (id: GlobalId): Definition | undefined => {
    // Indexing gives out the id of everything that the program declares.
    if (!project.origins.has(id)) index();
    const origin = project.origins.get(id);
    if (origin && !definitions.has(id)) definitions.set(id, define(project, id, origin));
    return definitions.get(id);
  };
  let analysis: Analysis | undefined;
  const index = (): Analysis => {
    if (analysis) return analysis;
    const files = source
      .getSourceFiles()
      .filter((file) => !file.isDeclarationFile && project.files.role(file) === "other");
    const modules = files.map((file) => ({
      facts: factsOf(project, file),
      isUnread: options.effectFree(file.fileName) !== undefined,
    }));
    return (analysis = new Analysis(modules, project.files.span(files[0]!)));
  };
  const program = new Globals(definition, index);
  return {
    program,
    entries: findEntries(project, (id) => program.global(id).init),
    globalsOf: (file) =>
      new Map(
        namespaceMembers(project, file).flatMap(([name, target]) => {
          const value = project.valueOf(target, file, project.files.span(file));
          return value.kind === "global" ? [[name, value.id]] : [];
        }),
      ),
  };
}
