// Makes the code that runs, from the text that was proved. A layer is made twice: whole for the host, and for the
// sandbox, where only its helpers and constants are of use.
import path from "node:path";
import { pathToFileURL } from "node:url";
import MagicString from "magic-string";
import type * as TS from "typescript";
import { isWithin } from "../../transformer/files.js";
import type { FoundEntry } from "../../transformer/lower/index.js";
import { ts } from "../../transformer/typescript.js";
import { API, type Executable, type Script } from "../protocol.js";
import type { Compiled } from "./compiled.js";
import { instrumented } from "./instrument.js";
import { forSandbox } from "./sandboxed-layer.js";
import type { Workspace } from "./workspace.js";

/** A file that can run. Its `imports` hold paths, or `API`. */
interface Module extends Script {
  file: string;
}

export function link(
  workspace: Workspace,
  compiled: Compiled,
  entry: string,
  nested: FoundEntry[],
  isFile: boolean,
): Omit<Executable, "receipt" | "nested"> {
  const generated = new Map([...compiled.own, ...compiled.stating]);
  const reach = (roots: string[]): Module[] => {
    const files = new Set(roots);
    const modules: Module[] = [];
    for (const file of files) {
      const code = generated.get(file) ?? workspace.read(file)!;
      const imports = importsOf(workspace, file, code);
      for (const target of Object.values(imports)) if (target !== API) files.add(target);
      modules.push({ file, code, imports });
    }
    return modules;
  };
  const scripts = (
    modules: Module[],
    rename: (file: string) => string,
    build: (module: Module) => string,
  ): Record<string, Script> =>
    Object.fromEntries(
      modules.map((module) => {
        const imports = Object.entries(module.imports).map(([specifier, target]) => [specifier, rename(target)]);
        return [
          rename(module.file),
          { code: build(module), imports: Object.fromEntries(imports) as Script["imports"] },
        ];
      }),
    );
  const transpile = ({ file, code }: Module, module: TS.ModuleKind): string => {
    const { target, experimentalDecorators, esModuleInterop, moduleDetection } = workspace.options;
    const compilerOptions = { target, experimentalDecorators, esModuleInterop, moduleDetection, module };
    // With its own extension, an .mts file would stay an ES module.
    const fileName = path.basename(file).replace(/\.[cm]([jt]s)$/, ".$1");
    return ts.transpileModule(code.replace(/^#!/, "//"), {
      fileName,
      compilerOptions,
      transformers: { before: [hoistImports] },
    }).outputText;
  };

  const setup = workspace.setup ? [workspace.setup] : [];
  const all = reach([...setup, ...generated.keys()]);
  const layers = all.filter(({ file }) => !generated.has(file));
  const imported = all.filter(({ file }) => generated.has(file)).flatMap(({ imports }) => Object.values(imports));
  const roots = new Set([...setup, ...imported.filter((file) => file !== API && !generated.has(file))]);
  const urlOf = (file: string): string =>
    pathToFileURL(file === API ? path.join(workspace.runtime, "index.js") : file).href;
  const nameOf = (file: string): string => (file === API ? API : `./${workspace.nameOf(file)}`);
  const [main] = compiled.own.keys();
  const files = layers.map(({ file }) => file);

  return {
    guest: {
      main: nameOf(main!),
      entry,
      scripts: scripts(reach([main!]), nameOf, (module) => {
        const code = withIndices(module, nested);
        const script = (): string => transpile({ ...module, code }, ts.ModuleKind.CommonJS);
        if (generated.has(module.file)) return instrumented(script());
        return workspace.derived(`guest ${module.file}`, code, () => instrumented(forSandbox(script())));
      }),
    },
    layers: {
      roots: [...roots].map(urlOf),
      files,
      scripts: scripts(
        layers.filter(({ file }) => file.endsWith("ts")),
        urlOf,
        (module) =>
          workspace.derived(`host ${module.file}`, module.code, () => transpile(module, ts.ModuleKind.ESNext)),
      ),
    },
    pins: Object.fromEntries(
      [...files, ...(isFile ? compiled.own.keys() : [])].map((file) => [file, workspace.digest(file)]),
    ),
  };
}

/** Tells each nested entry its index, in the place where a build would put its receipt. */
function withIndices({ file, code }: Module, nested: FoundEntry[]): string {
  const text = new MagicString(code);
  for (const [index, { sourceFile, calls }] of nested.entries())
    if (path.resolve(sourceFile.fileName) === file) text.appendLeft(calls[0]!.arguments.at(-1)!.end, `, ${index}`);
  return text.toString();
}

/** An ES module's imports run first wherever they stand, and TypeScript's CommonJS would leave them in place. */
const hoistImports: TS.TransformerFactory<TS.SourceFile> = () => (source) => {
  const loads = (node: TS.Node): boolean => "moduleSpecifier" in node && node.moduleSpecifier !== undefined;
  const { statements } = source;
  return ts.factory.updateSourceFile(source, [...statements.filter(loads), ...statements.filter((one) => !loads(one))]);
};

/** Follows the project's own code and trusted packages. Other packages are Node's to load, and not in the sandbox. */
function importsOf(workspace: Workspace, file: string, code: string): Script["imports"] {
  const found = ts.preProcessFile(code, true, true).importedFiles.flatMap(({ fileName: specifier }) => {
    const target = workspace.resolve(specifier, file);
    if (!target || target.endsWith(".json")) return [];
    if (workspace.isApi(target)) return [[specifier, API]];
    const script = target.replace(/\.d\.([cm]?)ts$/, ".$1js");
    const isOwnCode = script === target && !target.split(path.sep).includes("node_modules");
    const isFollowed =
      workspace.trusted(target) || isOwnCode || (specifier.startsWith(".") && !isWithin(workspace.runtime, target));
    return isFollowed && workspace.read(script) !== undefined ? [[specifier, script]] : [];
  });
  return Object.fromEntries(found) as Script["imports"];
}
