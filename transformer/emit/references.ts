import type * as TS from "typescript";
import { projectOutputs } from "../internals.js";
import { reachable } from "../reachable.js";
import { ts } from "../typescript.js";

export const DECLARATION_FILE = /\.d\.[cm]?ts$/;

/** The projects that a program references, directly or not. */
export function referencedProjects(program: TS.Program): TS.ResolvedProjectReference[] {
  const found = reachable(program.getResolvedProjectReferences() ?? [], (project) => project?.references ?? []);
  return [...found].filter((project) => project !== undefined);
}

/** The text of each declaration file that a referenced project has built. */
export function builtDeclarations({ commandLine }: TS.ResolvedProjectReference): string[] {
  return projectOutputs(commandLine)
    .filter((file) => DECLARATION_FILE.test(file))
    .flatMap((file) => ts.sys.readFile(file) ?? []);
}
