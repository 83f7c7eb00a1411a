// The checker finds the file that gives an import its types. A proof may read that file only if it is what runs.
//
// Sound because the import is refused unless every file that Node or a bundler may load for it is made from that one.
// An alias that nothing installed answers to is taken as it is: it runs only through a tool that reads the same `paths`.
import { isBuiltin } from "node:module";
import path from "node:path";
import type * as TS from "typescript";
import { realPath, relativePath } from "../../files.js";
import { emitsCommonJs, importSpecifiers, referencedSource, scriptOf } from "../../internals.js";
import { ts } from "../../typescript.js";
import type { Project } from "../project.js";
import type { Libraries } from "../summaries/libraries.js";
import { scriptsOf } from "../summaries/load.js";
import { type Conditions, Targets } from "./targets.js";

const stem = (file: string): string => file.replace(/(\.d)?\.([cm]?[jt]sx?|json)$/, "");

/** Conditions that neither Node nor a bundler for Node sets. */
const ELSEWHERE = /^(types.*|deno|bun|workerd|worker|edge-light|react-native|electron)$/;

export class Resolution {
  private readonly known = new Map<string, string | undefined>();
  private readonly isBundled: boolean;
  private readonly targets: Targets;

  constructor(private readonly project: Project) {
    const { moduleResolution, module } = project.program.getCompilerOptions();
    this.isBundled = moduleResolution === ts.ModuleResolutionKind.Bundler || module === ts.ModuleKind.Preserve;
    this.targets = new Targets(this.isBundled ? ["module", "main"] : ["main"]);
  }

  /** What else than `file`, which has its types, may run for `specifier`. */
  rival(specifier: TS.StringLiteralLike, file: TS.SourceFile): string | undefined {
    const importer = specifier.getSourceFile();
    const folder = path.dirname(importer.fileName);
    const isRequired = this.isRequired(importer, specifier);
    const key = JSON.stringify([folder, specifier.text, isRequired, file.fileName]);
    if (!this.known.has(key)) this.known.set(key, this.find(specifier.text, folder, isRequired, file));
    return this.known.get(key);
  }

  /** Every rival, for a fingerprint: they come from files that are no part of the program. */
  describe(): unknown {
    const { program, checker } = this.project;
    const library = this.project.library as Libraries;
    return program
      .getSourceFiles()
      .filter((file) => !file.isDeclarationFile || library.summaryOf(file))
      .flatMap((file) => importSpecifiers(file).filter(({ pos }) => pos >= 0))
      .map((specifier) => {
        const file = checker.getSymbolAtLocation(specifier)?.declarations?.find(ts.isSourceFile);
        return file && this.rival(specifier, file);
      });
  }

  private isRequired(importer: TS.SourceFile, specifier: TS.StringLiteralLike): boolean {
    const { program } = this.project;
    const mode = program.getModeForUsageLocation(importer, specifier);
    return mode === undefined ? emitsCommonJs(program, importer) : mode === ts.ModuleKind.CommonJS;
  }

  private find(text: string, folder: string, isRequired: boolean, file: TS.SourceFile): string | undefined {
    const { program, options, library } = this.project;
    const isRead = !file.isDeclarationFile || (library as Libraries).summaryOf(file) !== undefined;
    if (isBuiltin(text)) return isRead ? "Node's own module" : undefined;
    if (text.startsWith(".") || path.isAbsolute(text)) {
      const named = path.resolve(folder, text);
      const sources = [file.fileName, referencedSource(program, file) ?? file.fileName];
      const isNamed = (source: string): boolean =>
        [stem(named), named, path.join(named, "index")].some((base) => {
          const name = base + source.slice(stem(source).length);
          return name === source || realPath(name) === realPath(source);
        });
      const isMain = (): boolean => this.targets.mains(named).every((main) => this.isMadeFrom(main, file));
      const isScript = (): boolean => this.isMadeFrom(named, file);
      return !isRead || sources.some(isNamed) || isScript() || isMain() ? undefined : relativePath(options.root, named);
    }
    const conditions: Conditions = (name) => {
      if (name === "import" || name === "require") return (name === "require") === isRequired;
      if (name === "node" || name === "browser" || name === "module")
        return this.isBundled ? undefined : name === "node";
      return ELSEWHERE.test(name) ? false : undefined;
    };
    const other = this.targets.of(text, folder, conditions).find((target) => !this.isMadeFrom(target, file));
    return other && (path.isAbsolute(other) ? relativePath(options.root, other) : `"${other}"`);
  }

  private isMadeFrom(target: string, file: TS.SourceFile): boolean {
    const { program, files, options, library } = this.project;
    const owner = files.packageOf(file.fileName);
    // One set of declarations serves both of its builds.
    if (owner?.name === "ts-surety" && files.packageOf(target)?.name === owner.name) return true;
    const source = referencedSource(program, file) ?? file.fileName;
    const loaded = file.isDeclarationFile ? (library as Libraries).summaryOf(file) : undefined;
    if (file.isDeclarationFile && !loaded) {
      // No code of it is read, so all that matters is whether the same is assumed of what runs.
      const isPackage = file.fileName.includes("/node_modules/") && !owner?.name.startsWith("@types/");
      return !isPackage || !options.effectFree(file.fileName) || options.effectFree(target) !== undefined;
    }
    const scripts = loaded ? scriptsOf(loaded) : [scriptOf(program, file) ?? source];
    const real = path.join(realPath(path.dirname(target)), path.basename(target));
    const isSource = !source.endsWith(".d.ts") && stem(real) === stem(realPath(source));
    return isSource || scripts.some((script) => realPath(script) === realPath(target) || script === real);
  }
}
