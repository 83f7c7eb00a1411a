// For the build script: lowers the evaluator's prelude, the built-ins that are modelled in TypeScript.
import path from "node:path";
import type * as TS from "typescript";
import { isWithin } from "../files.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Global, Prelude } from "../ir/program.js";
import { useTypeScript } from "../typescript.js";
import { lowerProgram } from "./index.js";

/** The name of the built-in that a file's export models. */
function builtinName(owner: string, member: string): string {
  if (member === "construct") return `new ${owner}`;
  return owner === "globalThis" ? member : `${owner === "timers" ? "node:timers/promises" : owner}.${member}`;
}

export function lowerPrelude(instance: typeof TS, program: TS.Program, root: string): Prelude {
  useTypeScript(instance);
  const lowered = lowerProgram(program, { root, trusted: () => false, effectFree: () => undefined, intrinsics: true });
  const prelude: Prelude = { exports: {}, globals: {} };

  // Ids and file names start with "<", which keeps them apart from those of any project.
  const include = (id: GlobalId): GlobalId => {
    const marked = `<${id}`;
    if (marked in prelude.globals) return marked;
    const global = (prelude.globals[marked] = lowered.program.global(id));
    // Its functions are only ever called, whatever a whole-program index makes of how they are passed around.
    if (!global.init) throw new Error(`${id} in the prelude is not a constant.`);
    prelude.globals[marked] = JSON.parse(
      JSON.stringify({ ...global, id: marked }),
      (key, value: { kind?: string; id: string; name: string; construct: string }) => {
        if (value?.kind === "unsupported") throw new Error(`${id} in the prelude uses ${value.construct}.`);
        // A class stands for the built-in of its name. As with a library's, a member that it lacks is not absent.
        if (value?.kind === "class")
          return { ...value, model: { label: `the model of ${value.name}`, builtin: value.name } };
        if (key === "file") return `<${value as unknown as string}`;
        return value?.kind === "global" ? { ...value, id: include(value.id) } : value;
      },
    ) as Global;
    return marked;
  };

  for (const file of program.getSourceFiles()) {
    const owner = path.basename(file.fileName, ".ts");
    if (!isWithin(root, file.fileName) || file.isDeclarationFile || owner === "shared") continue;
    for (const [member, id] of lowered.globalsOf(file)) prelude.exports[builtinName(owner, member)] = include(id);
  }
  return prelude;
}
