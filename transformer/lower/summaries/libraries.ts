// The summaries of all the built modules that a program imports, directly or not. Any of them may change
// another's state, so while one is unusable, so are the rest: nothing is assumed in its place.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { realPath } from "../../files.js";
import { unsupported } from "../../ir/build.js";
import type { Definition } from "../../ir/definition.js";
import type { Expr, GlobalId, Span } from "../../ir/nodes.js";
import { describedName } from "../../models/format.js";
import { ts } from "../../typescript.js";
import type { Library, Project } from "../project.js";
import { type Import, stampIn, summaryFile } from "./format.js";
import { type Fault, type Loaded, fault, loadSummary } from "./load.js";

interface Contents {
  byFile: Map<string, Loaded>;
  /** By the id of the module's object of exports. */
  byModule: Map<GlobalId, Loaded>;
  definitions: Map<GlobalId, Definition>;
  fault?: Fault;
}

export class Libraries implements Library {
  private loaded?: Contents;

  constructor(private readonly project: Project) {}

  valueOf(file: TS.SourceFile, symbol: TS.Symbol | undefined, span: Span): Expr {
    const { fault } = this.contents();
    const found = this.summaryOf(file);
    if (fault && isSummarised(file)) return unsupported(fault.construct, fault.instead, span);
    if (!found) return this.unsummarised(file, symbol, span);
    if (!symbol) return { kind: "global", id: found.summary.facts[0].module, span };
    const name = this.exportedName(file, symbol);
    const value = found.summary.exports.find((each) => each.name === name)?.value;
    if (value) return "span" in value ? { ...value, span } : value;
    const construct = `\`${symbol.name}\`, which its package declares but whose summary does not export`;
    return unsupported(construct, "Import it by the name that its module exports, or rebuild the package.", span);
  }

  summaryOf(file: TS.SourceFile): Loaded | undefined {
    return this.contents().byFile.get(realPath(file.fileName));
  }

  module(id: GlobalId): Loaded | undefined {
    return this.contents().byModule.get(id);
  }

  definition(id: GlobalId): Definition | undefined {
    return this.contents().definitions.get(id);
  }

  all(): Loaded[] {
    return [...this.contents().byModule.values()];
  }

  /** All that was loaded, as JSON. */
  describe(): unknown {
    const { byFile, fault } = this.contents();
    return [[...byFile], fault];
  }

  private contents(): Contents {
    if (this.loaded) return this.loaded;
    const { project } = this;
    const contents: Contents = { byFile: new Map(), byModule: new Map(), definitions: new Map() };
    const report = (file: string, found: Fault): void => {
      if (project.options.effectFree(file) === undefined) contents.fault ??= found;
    };
    const files = project.program.getSourceFiles();
    const own = new Set(
      files.filter((file) => !file.isDeclarationFile).map((file) => project.fileGlobal("module", file)),
    );
    const roots = files.filter((file) => project.files.role(file) === "other" && isSummarised(file));
    const pending = new Set(roots.map((file) => realPath(file.fileName)));
    for (const file of pending) {
      const loaded = loadSummary(project, file);
      if ("construct" in loaded) {
        report(file, loaded);
        continue;
      }
      const { module } = loaded.summary.facts[0];
      const twin = contents.byModule.get(module) ?? loaded;
      if (twin.checksum !== loaded.checksum || own.has(module)) report(file, fault(project, file, "duplicate"));
      contents.byFile.set(file, twin);
      contents.byModule.set(module, twin);
      for (const definition of twin.summary.definitions) contents.definitions.set(definition.id, definition);
      for (const each of loaded.summary.imports) {
        const target = this.locate(each, file);
        if (target) pending.add(target);
        else report(file, notInstalled(each));
      }
    }
    for (const { declarationFile, summary } of contents.byModule.values()) {
      const holds = ({ module, name, id }: Import["links"][number]): boolean => {
        const value = contents.byModule.get(module)?.summary.exports.find((each) => each.name === name)?.value;
        return value?.kind === "global" && value.id === id;
      };
      if (!summary.imports.every(({ links }) => links.every(holds))) {
        report(declarationFile, fault(project, declarationFile, "relinked"));
      }
    }
    return (this.loaded = contents);
  }

  /** The declaration file that the JavaScript beside `from` gets by this import. */
  private locate({ specifier, path: relative }: Import, from: string): string | undefined {
    const options = this.project.program.getCompilerOptions();
    const mode = ts.getImpliedNodeFormatForFile(from, undefined, ts.sys, options);
    const resolved =
      specifier && ts.resolveModuleName(specifier, from, options, ts.sys, undefined, undefined, mode).resolvedModule;
    if (resolved && resolved.extension.startsWith(".d.")) return realPath(resolved.resolvedFileName);
    return relative === undefined ? undefined : realPath(path.resolve(path.dirname(from), relative));
  }

  private exportedName(file: TS.SourceFile, symbol: TS.Symbol): string | undefined {
    const { checker } = this.project;
    const module = checker.getSymbolAtLocation(file);
    const isIt = (each: TS.Symbol): boolean =>
      each === symbol || ((each.flags & ts.SymbolFlags.Alias) !== 0 && checker.getAliasedSymbol(each) === symbol);
    return module && checker.getExportsOfModule(module).find(isIt)?.name;
  }

  private unsummarised(file: TS.SourceFile, symbol: TS.Symbol | undefined, span: Span): Expr {
    const owner = this.project.files.packageOf(file.fileName);
    const isOwn =
      !owner || owner.folder === this.project.files.packageOf(path.join(this.project.options.root, "_"))?.folder;
    const place = isOwn ? this.project.files.span(file).file : `the package "${describedName(owner.name)}"`;
    return unsupported(
      `${symbol ? `\`${symbol.name}\`` : "a module"} of ${place}, which has no summary of its code`,
      "Wrap it in an effect of a trusted layer, or list it under `effectFree` if it makes no effects. If it is yours, build its JavaScript and declarations with `tspc` and the ts-surety plugin.",
      span,
    );
  }
}

/** Whether the file has a summary, or was built with one. */
export function isSummarised(file: TS.SourceFile): boolean {
  return file.isDeclarationFile && (stampIn(file.text) !== undefined || fs.existsSync(summaryFile(file.fileName)));
}

function notInstalled({ specifier }: Import): Fault {
  return {
    construct: `a package that imports "${specifier}", which cannot be found`,
    instead: "Install and build it.",
  };
}
