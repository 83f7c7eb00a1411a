// The front end: TypeScript's syntax tree and checker in, IR out.
import type * as TS from "typescript";
import type { Expr, GlobalId } from "../ir/nodes.js";
import type { Global, Program } from "../ir/program.js";
import { define, namespaceMembers } from "./definitions.js";
import { type FoundEntry, findEntries } from "./entries.js";
import type { LowerOptions } from "./options.js";
import { Project } from "./project.js";

export type { FoundEntry, LowerOptions };

export interface Lowered {
  program: Program;
  entries: FoundEntry[];
  /** A file's exports. */
  globalsOf(sourceFile: TS.SourceFile): Map<string, GlobalId>;
}

export function lowerProgram(source: TS.Program, options: LowerOptions): Lowered {
  const project = new Project(source, options);
  const globals = new Map<GlobalId, Global>();
  const program: Program = {
    global(id) {
      if (!globals.has(id)) globals.set(id, { ...define(project, id, project.origins.get(id)!), inert: false });
      return globals.get(id)!;
    },
  };
  return {
    program,
    entries: findEntries(project, (): Expr | undefined => undefined),
    globalsOf: (file) =>
      new Map(
        namespaceMembers(project, file).flatMap(([name, target]) => {
          const value = project.valueOf(target, file, project.files.span(file));
          return value.kind === "global" ? [[name, value.id]] : [];
        }),
      ),
  };
}
