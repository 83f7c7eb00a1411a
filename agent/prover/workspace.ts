// The layers and a warm compiler. Each file is read once for a proof, so all that is made from it agrees.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { duplicateNames } from "../../transformer/engine/duplicates.js";
import { findPluginEntry, missingPlugin, parseOptions } from "../../transformer/engine/options.js";
import { resolveScope } from "../../transformer/engine/scope.js";
import { findUp, installedPackage, realPath, relativePath, sha256 } from "../../transformer/files.js";
import { loadTypeScript } from "../../transformer/integrations/load-typescript.js";
import { findConfig, readConfig } from "../../transformer/integrations/project.js";
import { lowerProgram, type LowerOptions } from "../../transformer/lower/index.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { ts } from "../../transformer/typescript.js";
import { PACKAGE_ROOT } from "../../transformer/version.js";
import type { Settings } from "../protocol.js";

export interface Layer {
  file: string;
  /** How a module in the workspace's root imports it. */
  specifier: string;
}

const BUNDLED = "ts-surety/layers/";
export const READY_MADE = "ts-surety/contracts";
const SOURCES = [".ts", ".mts", ".js", ".mjs"];
const NOT_LAYERS = ["**/*.d.ts", "**/*.d.mts", "**/*.test.*", "**/*.spec.*"];
/** TypeScript's own declarations and Node's: most of every program, none of it run, and fixed while a host lives. */
const PLATFORM = /\/typescript\/lib\/lib\.[^/]*$|\/node_modules\/(@types\/node|undici-types)\//;

export class Workspace {
  readonly root: string;
  readonly runtime: string;
  readonly options: TS.CompilerOptions;
  readonly layers: Layer[];
  readonly setup: string | undefined;
  /** Whether warnings fail a proof. */
  readonly strict: boolean;
  readonly trusted: LowerOptions["trusted"];
  private readonly places: string[];
  private alone: TS.Program | undefined;
  private readonly parsed = new Map<string, TS.SourceFile>();
  private readonly platformImports: TS.ModuleResolutionCache;
  private readonly made = new Map<string, { code: string; result: string }>();
  private readonly bytes = new Map<string, Buffer | undefined>();

  constructor(readonly settings: Settings) {
    const { cwd, project, trusted = [], setup } = settings;
    const configFile =
      project || trusted.length === 0 ? findConfig(path.resolve(cwd, project ?? nearest(cwd))) : undefined;
    this.root = realPath(configFile ? path.dirname(configFile) : cwd);
    loadTypeScript(this.root);
    const inherited = configFile ? readConfig(configFile, undefined, { mayBeEmpty: true }).options : {};
    const plugin = findPluginEntry(inherited.plugins);
    if (configFile && !plugin && trusted.length === 0) throw missingPlugin(configFile);
    const configured = parseOptions(plugin ?? { transformProgram: true });

    this.runtime = path.join(installedPackage("ts-surety", this.root) ?? realPath(PACKAGE_ROOT), "dist/runtime");
    this.options = this.compilerOptions(inherited);
    this.platformImports = this.newResolutionCache();
    this.strict = configured.strict;
    this.setup = setup === undefined ? undefined : realPath(path.resolve(cwd, setup));
    if (this.setup && !fs.existsSync(this.setup)) throw new ConfigurationError("setup", `There is no ${setup}.`);

    const given = trusted.map((item) => (fs.existsSync(path.resolve(cwd, item)) ? path.resolve(cwd, item) : item));
    const items = [...configured.trusted, ...given];
    this.places = items.filter((item) => !item.startsWith(BUNDLED) && item !== READY_MADE);
    const own = items.flatMap((item) => this.layersIn(item));
    // A layer of the project's with that name keeps the global.
    const isTaken = own.some(({ specifier }) => /(^|\/)contracts(\/index)?(\.m?js)?$/.test(specifier));
    const layers = [...own, ...(isTaken ? [] : this.layersIn(READY_MADE))];
    this.layers = [...new Map(layers.map((one) => [one.file, one])).values()];
    const program = this.layersAlone();
    const scope = this.scopeOf(program);
    this.trusted = scope.trusted;
    const [duplicate] = duplicateNames(lowerProgram(program, scope));
    if (duplicate) throw new ConfigurationError("duplicate", duplicate.message);
  }

  /** Forgets what was read, so that the next proof sees the files as they are. */
  refresh(): void {
    this.bytes.clear();
  }

  read(file: string): string | undefined {
    if (!this.bytes.has(file)) this.bytes.set(file, ts.sys.fileExists(file) ? fs.readFileSync(file) : undefined);
    const bytes = this.bytes.get(file);
    return bytes && new TextDecoder().decode(bytes);
  }

  /** Of a file that has been read. */
  digest(file: string): string {
    return sha256(this.bytes.get(file)!);
  }

  /** What `make` makes of a layer's `code`, which is made again only when that changes. */
  derived(key: string, code: string, make: () => string): string {
    if (this.made.get(key)?.code !== code) this.made.set(key, { code, result: make() });
    return this.made.get(key)!.result;
  }

  nameOf(file: string): string {
    return relativePath(this.root, file);
  }

  resolve(specifier: string, from: string): string | undefined {
    const { resolvedModule } = ts.resolveModuleName(specifier, from, this.options, ts.sys);
    return resolvedModule && realPath(resolvedModule.resolvedFileName);
  }

  isApi(file: string): boolean {
    return /^index\.d\.c?ts$/.test(path.relative(this.runtime, file));
  }

  /** Kept, with its checker, until a file of it changes. */
  layersAlone(): TS.Program {
    const isCurrent = this.alone
      ?.getSourceFiles()
      .every(({ fileName, text }) => PLATFORM.test(fileName) || this.read(path.resolve(fileName)) === text);
    return isCurrent ? this.alone! : (this.alone = this.compile(new Map()));
  }

  /** The layers, with `texts` laid over the file system. */
  compile(texts: Map<string, string>): TS.Program {
    const host = ts.createCompilerHost(this.options);
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
    const jsDocParsingMode = ts.JSDocParsingMode.ParseAll;
    host.getSourceFile = (name, version) => {
      const given = texts.get(path.resolve(name));
      if (given !== undefined) return ts.createSourceFile(name, given, version, true);
      if (PLATFORM.test(name) && this.parsed.has(name)) return this.parsed.get(name);
      const text = this.read(path.resolve(name));
      if (text === undefined) return undefined;
      if (this.parsed.get(name)?.text !== text) {
        // A layer's comments are what a model is told of it.
        const how = PLATFORM.test(name) ? version : { ...(version as TS.CreateSourceFileOptions), jsDocParsingMode };
        this.parsed.set(name, ts.createSourceFile(name, text, how, true));
      }
      return this.parsed.get(name);
    };
    const ownImports = this.newResolutionCache();
    host.resolveModuleNameLiterals = (literals, from, redirect, options, file) => {
      const cache = PLATFORM.test(from) ? this.platformImports : ownImports;
      return literals.map((literal) => {
        const mode = ts.getModeForUsageLocation(file, literal, options);
        return ts.resolveModuleName(literal.text, from, options, host, cache, redirect, mode);
      });
    };
    host.getModuleResolutionCache = () => ownImports;
    const roots = [...this.layers.map(({ file }) => file), ...(this.setup ? [this.setup] : []), ...texts.keys()];
    return ts.createProgram(roots, this.options, host);
  }

  /** Nothing is taken to be `effectFree`: whatever can run in the sandbox is read. */
  scopeOf(program: TS.Program): LowerOptions {
    const options = { trusted: this.places, effectFree: [], pure: [], models: [], decorators: [], strict: this.strict };
    return { ...resolveScope(program, this.root, options), models: [] };
  }

  private newResolutionCache(): TS.ModuleResolutionCache {
    return ts.createModuleResolutionCache(this.root, (name) => name, this.options);
  }

  private layersIn(item: string): Layer[] {
    if (!item.startsWith(".") && !path.isAbsolute(item)) {
      const file = this.resolve(item, path.join(this.root, "program.ts"));
      if (!file && item.startsWith(BUNDLED)) throw new ConfigurationError("unmatched", `There is no layer ${item}.`);
      return file ? [{ file, specifier: item }] : [];
    }
    const place = realPath(path.resolve(this.root, item));
    const files = ts.sys.fileExists(place) ? [place] : ts.sys.readDirectory(place, SOURCES, NOT_LAYERS, ["**/*"]);
    return files.map(realPath).map((file) => ({ file, specifier: specifierOf(file, this.root) }));
  }

  /** Of the project's options, only those that say what names and types mean. The rest suit the sandbox. */
  private compilerOptions(project: TS.CompilerOptions): TS.CompilerOptions {
    const hasNode = installedPackage("@types/node", this.root) !== undefined;
    const bundled = fs.readdirSync(path.join(this.runtime, "layers")).filter((name) => name.endsWith(".d.ts"));
    const { paths, pathsBasePath, baseUrl, lib, types, typeRoots, configFilePath, experimentalDecorators } = project;
    return {
      ...{ pathsBasePath, baseUrl, typeRoots, experimentalDecorators },
      configFilePath: configFilePath ?? path.join(this.root, "tsconfig.json"),
      lib: lib ?? ["lib.es2023.d.ts", ...(hasNode ? [] : ["lib.dom.d.ts"])],
      types: types ?? (hasNode ? ["node"] : []),
      paths: {
        ...paths,
        "ts-surety": [path.join(this.runtime, "index.d.ts")],
        [READY_MADE]: [path.join(this.runtime, "layers/contracts.d.ts")],
        ...Object.fromEntries(
          bundled.map((name) => [BUNDLED + path.basename(name, ".d.ts"), [path.join(this.runtime, "layers", name)]]),
        ),
      },
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      moduleDetection: ts.ModuleDetectionKind.Force,
      ...{ strict: true, allowJs: true, checkJs: true, skipLibCheck: true, isolatedModules: true },
      ...{ noEmit: true, allowImportingTsExtensions: true, esModuleInterop: true },
    };
  }
}

export function specifierOf(file: string, folder: string): string {
  return `./${relativePath(folder, file)}`.replace(/^\.\/(?=\.\.\/)/, "").replace(/(\.d)?\.(m?)ts$/, ".$2js");
}

function nearest(folder: string): string {
  const found = findUp(folder, "tsconfig.json");
  if (found) return found;
  throw new ConfigurationError("setup", "There is no tsconfig.json here or above. Name the layers with --trusted.");
}
