// What every bundler's plugin does: prove the whole program, add receipts to sources, and attest the bundle.
import fs from "node:fs";
import path from "node:path";
import MagicString from "magic-string";
import type * as TS from "typescript";
import { ATTESTATION_FILE } from "../../attest/attestation.js";
import { insertionsFor } from "../../emit/additions.js";
import { findPluginEntry, missingPlugin } from "../../engine/options.js";
import { realPath, shown } from "../../files.js";
import { failureDiagnostic, formatDiagnostic } from "../../report/diagnostics.js";
import { ts } from "../../typescript.js";
import { type Build, planBuild } from "../build.js";
import { loadTypeScript } from "../load-typescript.js";
import { configFiles, modifiedTimes, Programs, sourceFiles } from "../programs.js";
import { findConfig, projectsFrom, readConfig } from "../project.js";
import { attestBundle, type Bundle } from "./attest.js";
import { reloadingMarks } from "./reloading.js";

export interface PluginOptions {
  /** A tsconfig or its folder. Default: the tsconfig.json nearest to the bundler's root. */
  project?: string;
}

export const SCRIPT = /\.[cm]?[jt]sx?$/;

type Resolved = string | undefined;

export interface Outcome {
  builds: Build[];
  errors: string[];
  warnings: string[];
  /** The files that hold an entry or that a proof read, by real path. */
  sources: Map<
    string,
    { text: string; insertions: [number, string][]; isRewritten: boolean; options: TS.CompilerOptions }
  >;
  /** Any of these can change a verdict. */
  inputs: string[];
}

export class Session {
  root = process.cwd();
  /** Whether the host may evaluate a module more than once in a process. */
  reloads = false;
  outcome: Outcome = { builds: [], errors: [], warnings: [], sources: new Map(), inputs: [] };
  private readonly programs = new Programs();
  /** What has been written since the last proof, by folder. */
  private readonly bundles = new Map<string, Bundle>();
  /** The files that have come through `transform` since the last proof. */
  private readonly transformed = new Set<string>();
  private times?: string;

  constructor(
    private readonly options: PluginOptions = {},
    private readonly adapt = (config: TS.ParsedCommandLine): TS.ParsedCommandLine => config,
  ) {}

  prove(): Outcome {
    const builds: Build[] = [];
    const inputs = new Set<string>();
    const failures: TS.Diagnostic[] = [];
    for (const folder of this.bundles.keys()) this.withdraw(folder);
    this.bundles.clear();
    this.transformed.clear();
    loadTypeScript(this.root);
    try {
      const { project } = this.options;
      const top = findConfig(project && path.resolve(this.root, project), this.root);
      inputs.add(top);
      loadTypeScript(path.dirname(top));
      // As `tspc -p` does, read what a project references from its build. A root with no files only lists projects.
      const config = readConfig(top);
      const projects = config.fileNames.length > 0 ? [{ file: top, config }] : [...projectsFrom(top)];
      for (const { file, config } of projects) {
        const plugin = findPluginEntry(config.options.plugins);
        for (const name of configFiles(file, config)) inputs.add(name);
        if (!plugin) continue;
        const program = this.programs.create(file, this.adapt(config));
        for (const name of sourceFiles(program)) inputs.add(name);
        builds.push(planBuild(program, plugin, { showsRelated: false }));
      }
      if (builds.length === 0) throw missingPlugin(shown(top));
    } catch (error) {
      failures.push(failureDiagnostic(error));
      // What was watched stays watched, so that the fix is noticed.
      for (const file of this.outcome.inputs) inputs.add(file);
    }
    const errors = [...ts.sortAndDeduplicateDiagnostics([...failures, ...builds.flatMap((build) => build.errors)])];
    const warnings = builds.flatMap((build) => build.warnings);
    const shownAll = { errors: errors.map(formatDiagnostic), warnings: warnings.map(formatDiagnostic) };
    this.times = modifiedTimes([...inputs]);
    return (this.outcome = { builds, ...shownAll, sources: sourcesOf(builds), inputs: [...inputs] });
  }

  /** Whether an input has changed since the last proof, or `file` is a source that it did not know of. */
  isStale(file?: string): boolean {
    const { inputs } = this.outcome;
    const isNew = file !== undefined && /\.[cm]?tsx?$/.test(file) && !inputs.includes(file);
    return isNew || this.times !== modifiedTimes(inputs);
  }

  /** Whether `transform` has anything to check or to add. */
  concerns(id: string): boolean {
    return this.hasRead(id) || this.isReloadedLayer(fileOf(id));
  }

  private isReloadedLayer(file: string): boolean {
    if (!this.reloads || !SCRIPT.test(file) || file.split(path.sep).includes("node_modules")) return false;
    return this.outcome.builds.some(({ analysis }) => analysis?.scope.trusted(file));
  }

  private hasRead(id: string): boolean {
    return this.outcome.sources.has(fileOf(id));
  }

  rewrittenFiles(): string[] {
    return [...this.outcome.sources].flatMap(([file, { isRewritten }]) => (isRewritten ? [file] : []));
  }

  isRewritten(id: string): boolean {
    return this.outcome.sources.get(fileOf(id))?.isRewritten ?? false;
  }

  /** Whether the bundler has other text for a file than the proofs read. */
  differs(id: string, code: string): boolean {
    const source = this.outcome.sources.get(fileOf(id));
    return source !== undefined && source.text !== withoutBom(code);
  }

  transform(id: string, code: string): { code: string; map: ReturnType<MagicString["generateMap"]> } | undefined {
    if (this.differs(id, code)) {
      const fix = "If another plugin or loader changes it, run ts-surety before that one.";
      throw new Error(`${shown(fileOf(id))} is not the text that was proved. ${fix}`);
    }
    const file = fileOf(id);
    this.transformed.add(file);
    const ends = this.isReloadedLayer(file) ? reloadingMarks(file, withoutBom(code), this.root) : [];
    const insertions = [...ends.slice(0, 1), ...(this.outcome.sources.get(file)?.insertions ?? []), ...ends.slice(1)];
    if (insertions.length === 0) return undefined;
    const text = new MagicString(withoutBom(code));
    for (const [position, inserted] of insertions) text.appendLeft(position, inserted);
    return { code: text.toString(), map: text.generateMap({ source: id, hires: "boundary", includeContent: true }) };
  }

  /** A file that has receipts, as an ES module in JavaScript. A receipt moves no line, so the map still fits. */
  compile(id: string): { code: string; map: string } | undefined {
    const source = this.outcome.sources.get(fileOf(id));
    const input = source && this.transform(id, source.text);
    if (!source || !input) return undefined;
    const output = { module: ts.ModuleKind.ESNext, sourceMap: true, inlineSourceMap: false };
    const compilerOptions = { ...source.options, ...output };
    const { outputText, sourceMapText } = ts.transpileModule(input.code, { fileName: id, compilerOptions });
    const map = { ...JSON.parse(sourceMapText!), sourceRoot: "", sources: [id], sourcesContent: [source.text] };
    return { code: outputText, map: JSON.stringify(map) };
  }

  /** An error for each import that the bundler takes elsewhere than the proofs did. `resolve` may not know one. */
  async misresolved(resolve: (importer: string, specifier: string) => Resolved | Promise<Resolved>): Promise<string[]> {
    const results = this.outcome.builds.flatMap(({ analysis }) => analysis?.results ?? []);
    const followed = new Map(
      results.flatMap(({ proof }) => proof.imports ?? []).map((each) => [JSON.stringify(each), each]),
    );
    const errors: string[] = [];
    for (const { importer, specifier, file } of followed.values()) {
      const loaded = await resolve(realPath(importer), specifier);
      if (loaded === undefined || fileOf(loaded) === realPath(file)) continue;
      const fix = "Make the bundler's aliases and conditions agree with the tsconfig.";
      errors.push(
        `${shown(importer)} was proved with ${shown(file)} for "${specifier}", but the bundle has ${shown(loaded)}. ${fix}`,
      );
    }
    return errors;
  }

  /** An error for each module that a proof read and another plugin has loaded. For a bundler with no cache. */
  unseen(modules: string[]): string[] {
    const hidden = modules.map(fileOf).filter((file) => this.hasRead(file) && !this.transformed.has(file));
    const fix = "List ts-surety before that one.";
    return hidden.map((file) => `A proof read ${shown(file)}, but another plugin has loaded it. ${fix}`);
  }

  /** Call before the bundler writes there. */
  withdraw(folder: string): void {
    fs.rmSync(path.join(folder, ATTESTATION_FILE), { force: true });
  }

  /** One build may write several bundles to one folder, and its attestation covers them all. */
  attest({ folder, files, modules, aliases }: Bundle): void {
    const { outcome } = this;
    if (outcome.errors.length > 0) return this.withdraw(folder);
    const all = this.bundles.get(folder) ?? { folder, files: [], modules: [] };
    const bundle = { folder, files: [...all.files, ...files], modules: [...all.modules, ...modules.map(fileOf)] };
    this.bundles.set(folder, bundle);
    attestBundle(outcome.builds, { ...bundle, aliases });
  }
}

const withoutBom = (code: string): string => code.replace(/^\uFEFF/, "");

/** An id with a query, such as `?raw`, names no file, and so matches no source. */
const fileOf = (id: string): string => (id.includes("\0") ? id : realPath(id));

function sourcesOf(builds: Build[]): Outcome["sources"] {
  const sources: Outcome["sources"] = new Map();
  for (const { analysis, additions } of builds) {
    if (!analysis) continue;
    const { program, results, lowered, scope } = analysis;
    const holders = new Set(results.map(({ sourceFile }) => sourceFile));
    const read = results
      .flatMap(({ proof }) => proof.globals)
      .flatMap((id) => program.getSourceFile(path.resolve(scope.root, lowered.program.global(id).span.file)) ?? []);
    for (const file of new Set([...holders, ...read, ...additions.keys()])) {
      const name = realPath(file.fileName);
      if (file.fileName.endsWith(".json") || sources.get(name)?.isRewritten) continue;
      sources.set(name, {
        text: file.text,
        insertions: insertionsFor(file, additions.get(file) ?? []),
        isRewritten: holders.has(file) || additions.has(file),
        options: program.getCompilerOptions(),
      });
    }
  }
  return sources;
}
