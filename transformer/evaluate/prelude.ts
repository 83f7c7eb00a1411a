// The built-ins that are written in TypeScript, in ./prelude. The package's build lowers them to IR.
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Prelude, Program } from "../ir/program.js";

/** Put in by scripts/build.mjs, as JSON. */
declare const PRELUDE_IR: string;

export const PRELUDE = JSON.parse(PRELUDE_IR) as Prelude;

const isPreludeId = (id: GlobalId): boolean => Object.hasOwn(PRELUDE.globals, id);

export const withPrelude = (program: Program): Program => ({
  global: (id) => (isPreludeId(id) ? PRELUDE.globals[id]! : program.global(id)),
});

/** The prelude's files have names that no real file can have. */
export const inPrelude = (span: Span): boolean => span.file.startsWith("<");
