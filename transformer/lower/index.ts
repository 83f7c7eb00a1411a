// The front end: TypeScript's syntax tree and checker in, IR out.
import type * as TS from "typescript";
import { importedFiles, isReferencedSource } from "../internals.js";
import type { Definition } from "../ir/definition.js";
import { ENTRIES } from "../ir/ids.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Global, Program, Replacement } from "../ir/program.js";
import { memoised } from "../memoised.js";
import { Analysis, type Module } from "../points-to/analysis.js";
import { Globals } from "../points-to/globals.js";
import { checksOf } from "./checks.js";
import { define, namespaceMembers } from "./definitions.js";
import { type FoundEntry, findEntries } from "./entries.js";
import { factsOf } from "./facts.js";
import { fingerprintOf } from "./fingerprint.js";
import { Injection } from "./injection/index.js";
import { Modules } from "./modules/load-order.js";
import { replacedIn } from "./modules/patches.js";
import { entryWithoutReplaced, withoutReplaced } from "./modules/replaced.js";
import type { LowerOptions } from "./options.js";
import { Project } from "./project.js";
import type { Summary } from "./summaries/format.js";
import { Libraries } from "./summaries/libraries.js";
import type { Loaded } from "./summaries/load.js";
import { type Output, summarise } from "./summaries/summarise.js";
import { visibleFacts } from "./summaries/visible.js";
import { parametersOf } from "./types.js";
import { unreadableIn } from "./unreadable.js";

export type { FoundEntry, LowerOptions };

export interface Lowered {
  program: Program;
  /** Frees the whole-program index. The globals so far are kept, and asking for another makes it again. */
  dropIndex(): void;
  /** Ignores what the rest of the program does to the layers, so it is quick, and no ground for a verdict. */
  layersAlone: Program;
  entries: FoundEntry[];
  /** The order in which its modules load. */
  modules(): Modules;
  /** A file's exports. */
  globalsOf(sourceFile: TS.SourceFile): Map<string, GlobalId>;
  /** The summary that belongs beside the file's declarations. */
  summarise(sourceFile: TS.SourceFile, output: Output): Summary;
  /** The summaries of the built modules that the program uses. */
  libraries(): Loaded[];
  /** All that the trusted layers declare at their top level, whether or not anything uses it. */
  trustedGlobals(): GlobalId[];
  parametersOf(signature: TS.Signature): Pick<Entry, "params" | "paramNames">;
}

/** The globals that are known of the program with this fingerprint. Those that are decided later are added to it. */
export type Recall = (fingerprint: string) => Map<GlobalId, Global>;

/** A global that stands for the built-ins, so that what the index says of them is remembered with the rest. */
const PLATFORM = "#@platform";
const THE_PLATFORM: Global = {
  id: PLATFORM,
  name: "globalThis",
  trusted: false,
  type: { kind: "unknown" },
  inert: false,
  span: { file: "", start: 0, length: 0, line: 1, column: 1 },
};

export function lowerProgram(source: TS.Program, options: LowerOptions, recall?: Recall): Lowered {
  const project = new Project(source, options, (owner) => new Libraries(owner));
  const libraries = project.library as Libraries;
  const newIndex = (): Program => globalsAmong(project, libraries, () => source.getSourceFiles(), options.hasDoor);
  let globals = newIndex();
  const runners = (): Global["entries"] =>
    found.map(({ entry: { callee, receiver, params, span } }) => ({ callee, receiver, params, span }));
  const whole: Program = {
    global: memoised((id) => (id === ENTRIES ? { ...THE_PLATFORM, id, entries: runners() } : globals.global(id))),
  };
  const program = recall ? remembering(whole, () => recall(fingerprintOf(project, libraries))) : whole;
  const found = findEntries(project);
  let entries: FoundEntry[] | undefined;
  let modules: Modules | undefined;
  return {
    program,
    dropIndex: () => void (globals = newIndex()),
    modules: () => (modules ??= new Modules(project)),
    layersAlone: globalsAmong(project, libraries, () => layerFiles(project)),
    get entries() {
      return (entries ??= found.map((each) => {
        return { ...each, entry: entryWithoutReplaced(each.entry, program.global(PLATFORM).replaced!) };
      }));
    },
    globalsOf: (file) =>
      new Map(
        namespaceMembers(project, file).flatMap(([name, target]) => {
          const value = project.valueOf(target, file, project.files.span(file));
          return value.kind === "global" ? [[name, value.id]] : [];
        }),
      ),
    summarise: (file, output) => summarise(project, libraries, file, output),
    libraries: () => libraries.all(),
    trustedGlobals: () => trustedGlobals(project, libraries),
    parametersOf: (signature) => parametersOf(project, signature),
  };
}

/** The globals, as an index of `files` and of the built packages decides them. It is made when first needed. */
function globalsAmong(
  project: Project,
  libraries: Libraries,
  files: () => readonly TS.SourceFile[],
  hasDoor = false,
): Program {
  let analysis: Analysis | undefined;
  const index = (): Analysis => (analysis ??= new Analysis(modulesOf(project, libraries, files())));
  const definitions = new Map<GlobalId, Definition>();
  const definition = (id: GlobalId): Definition | undefined => {
    // Indexing gives out the id of everything that the program declares.
    if (!project.origins.has(id)) index();
    const origin = project.origins.get(id);
    if (origin && !definitions.has(id)) definitions.set(id, define(project, id, origin));
    return definitions.get(id) ?? libraries.definition(id) ?? project.models.definition(id);
  };
  const globals = new Globals(definition, index, hasDoor ? (owner) => new Injection(project, owner) : undefined);
  let patched: Replacement[] | undefined;
  const replaced = (): Replacement[] => (patched ??= replacedIn(project, index()));
  return {
    global: memoised((id: GlobalId): Global => {
      if (id === PLATFORM) return { ...THE_PLATFORM, replaced: replaced() };
      const global = globals.global(id);
      const checks = global.init && checksOf(project, id);
      const unreadable = !global.init && !global.inert && unreadableIn(id, definition, !global.changedAt);
      return withoutReplaced({ ...global, ...(checks && { checks }), ...(unreadable && { unreadable }) }, replaced());
    }),
  };
}

function remembering(program: Program, recall: () => Map<GlobalId, Global>): Program {
  let table: Map<GlobalId, Global> | undefined;
  return {
    global(id) {
      if (!(table ??= recall()).has(id)) table.set(id, program.global(id));
      return table.get(id)!;
    },
  };
}

/** The trusted files, and all that they import. */
function layerFiles({ program, options }: Project): TS.SourceFile[] {
  const files = new Set(program.getSourceFiles().filter(({ fileName }) => options.trusted(fileName)));
  for (const file of files)
    if (!file.isDeclarationFile) for (const next of importedFiles(program, file)) files.add(next);
  return [...files];
}

function trustedGlobals(project: Project, libraries: Libraries): GlobalId[] {
  const own = project.program
    .getSourceFiles()
    .filter((file) => !file.isDeclarationFile && project.options.trusted(file.fileName))
    .flatMap((file) => factsOf(project, file).globals)
    .flatMap(({ id }) => [id, ...(project.fieldsOf.get(id) ?? []).filter((field) => !field.includes("::prototype::"))]);
  const built = libraries.all().flatMap(({ summary }) => summary.definitions.filter(({ trusted }) => trusted));
  return [...own, ...built.map(({ id }) => id)];
}

function modulesOf(project: Project, libraries: Libraries, sources: readonly TS.SourceFile[]): Module[] {
  const isUnread = (fileName: string): boolean => project.options.effectFree(fileName) !== undefined;
  const files = sources.filter((file) => !file.isDeclarationFile && project.files.role(file) === "other");
  // The source of a referenced project must give the verdicts that its summary would.
  const factsIn = (file: TS.SourceFile): Module["facts"] =>
    (isReferencedSource(project.program, file) ? visibleFacts : factsOf)(project, file);
  const modules = [
    ...files.map((file) => ({ facts: factsIn(file), isUnread: isUnread(file.fileName) })),
    ...libraries
      .all()
      .flatMap(({ summary, declarationFile }) =>
        summary.facts.map((facts) => ({ facts, isUnread: isUnread(declarationFile) })),
      ),
  ];
  // Lowering those has loaded the models that they import.
  return [...project.models.facts().map((facts) => ({ facts, isUnread: false })), ...modules];
}
