// Proves a project, and compiles it to memory with the compiler's own emit, so that what runs is what `tspc` would write.
import path from "node:path";
import { pathToFileURL } from "node:url";
import type * as TS from "typescript";
import { embed } from "../../emit/embed.js";
import { realPath } from "../../files.js";
import { emitsCommonJs, emittedSources, resolvedImports } from "../../internals.js";
import { formatDiagnostic } from "../../report/diagnostics.js";
import type { Build } from "../build.js";
import { type Outcome, Session } from "../bundlers/session.js";
import type { Script, Scripts } from "./scripts.js";

const IN_MEMORY: TS.CompilerOptions = {
  ...{ noEmit: false, noEmitOnError: false, emitDeclarationOnly: false, outFile: undefined },
  ...{ composite: false, incremental: false, declaration: false, declarationMap: false },
  ...{ sourceMap: true, inlineSourceMap: false, rewriteRelativeImportExtensions: false },
};

/** `main` is the script that Node was given. It need not be in the tsconfig's `include`. */
export function compile(main: string | undefined, project: string | undefined): Outcome & { scripts: Scripts } {
  const isSource = main !== undefined && /\.([cm]?ts|tsx)$/.test(main);
  const session = new Session({ project: project && path.resolve(project) }, ({ fileNames, options, ...rest }) => {
    const home = path.dirname(options.configFilePath as string);
    // Output among the sources would be refused for a JavaScript file.
    const places = { outDir: path.join(home, "out"), rootDir: options.composite ? home : undefined };
    const roots = isSource ? [...new Set([...fileNames.map(realPath), realPath(main)])] : fileNames;
    return { ...rest, fileNames: roots, options: { ...places, ...options, ...IN_MEMORY } };
  });
  if (isSource) session.root = path.dirname(realPath(main));
  const outcome = session.prove();
  const errors = [...outcome.errors, ...outcome.builds.flatMap(syntaxErrors)];
  return { ...outcome, errors, scripts: new Map(errors.length > 0 ? [] : outcome.builds.flatMap(scriptsOf)) };
}

/** The compiler would emit its best guess. */
function syntaxErrors({ analysis }: Build): string[] {
  return analysis?.program.getSyntacticDiagnostics().map(formatDiagnostic) ?? [];
}

function scriptsOf({ analysis, additions }: Build): [string, Script][] {
  const { program } = analysis!;
  const sources = emittedSources(program).filter(({ fileName }) => !fileName.endsWith(".json"));
  const names = new Set(sources.map(({ fileName }) => fileName));
  const before = [embed(additions)];
  return sources.map((source) => {
    const file = realPath(source.fileName);
    let [code, map] = ["", ""];
    const keep: TS.WriteFileCallback = (name, text) => (name.endsWith(".map") ? (map = text) : (code = text));
    program.emit(source, keep, undefined, false, { before });
    const imports = resolvedImports(program, source).flatMap(([specifier, , target]): [string, string][] =>
      target && names.has(target) ? [[specifier, realPath(target)]] : [],
    );
    const isCommonJs = emitsCommonJs(program, source);
    return [file, { code: withMap(code, map, file), isCommonJs, imports: new Map(imports) }];
  });
}

function withMap(code: string, map: string, file: string): string {
  const located = { ...(JSON.parse(map) as object), sourceRoot: "", sources: [pathToFileURL(file).href] };
  const address = `data:application/json;base64,${Buffer.from(JSON.stringify(located)).toString("base64")}`;
  return code.replace(/(?<=\/\/# sourceMappingURL=).*$/, address);
}
