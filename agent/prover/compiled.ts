// One compilation of a program, with the generated modules that state what it must keep.
import path from "node:path";
import type * as TS from "typescript";
import { importSpecifiers } from "../../transformer/internals.js";
import type { Span } from "../../transformer/ir/nodes.js";
import type { Entry } from "../../transformer/ir/program.js";
import { lowerProgram, type FoundEntry, type Lowered, type LowerOptions } from "../../transformer/lower/index.js";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { ts } from "../../transformer/typescript.js";
import type { Problem } from "../types.js";
import { importsFor, offersOf, type Offer } from "./globals.js";
import {
  bodyAsModule,
  contractsAsModule,
  isModule,
  isOneCall,
  loadingAsEntry,
  parse,
  type Generated,
} from "./modules.js";
import { forbiddenIn, freeName, ONLY_DECLARATIONS, problemAt, Refusal } from "./sources.js";
import type { Workspace } from "./workspace.js";

/** A list of contracts as text. A fault in the host's own is a configuration error. */
export interface Demand {
  label: string;
  contracts: string[];
  isHosts: boolean;
}

/** The errors that plain JavaScript is held to: a name that does not exist, or is misused whatever its type. */
const MISTAKES = [2300, 2304, 2305, 2307, 2440, 2451, 2552, 2588, 2724];

export function amended(found: FoundEntry, changes: Partial<Entry>): FoundEntry {
  return { ...found, entry: { ...found.entry, ...changes } };
}

export class Compiled {
  readonly program: TS.Program;
  readonly scope: LowerOptions;
  readonly lowered: Lowered;
  readonly isBare: boolean;
  /** The program's files as they are proved and run, by path. */
  readonly own = new Map<string, string>();
  /** The modules of the demands, by path. */
  readonly stating = new Map<string, string>();
  private readonly demandFiles = new Map<Demand, string>();
  private readonly loading = new Map<string, string>();
  /** For each module that holds the text of a source: that source, and where its text starts. */
  private readonly origins = new Map<string, Generated & { source: TS.SourceFile }>();

  constructor(
    private readonly workspace: Workspace,
    readonly sources: TS.SourceFile[],
    demands: Demand[],
  ) {
    let offers: Offer[] | undefined;
    const imports = (text: string, file: string): string =>
      importsFor(text, (offers ??= offersOf(workspace, workspace.layersAlone())), path.dirname(file));
    this.isBare = !isModule(sources[0]!);

    for (const source of sources) {
      const file = path.resolve(source.fileName);
      const isBody = this.isBare && source === sources[0];
      const module = isBody ? bodyAsModule(source, imports(source.text, file)) : { text: source.text, shift: 0 };
      this.own.set(file, module.text);
      this.origins.set(file, { ...module, source });
      if (isBody) continue;
      const [twin, loading] = [file.replace(/\.\w+$/, ".(loading)$&"), loadingAsEntry(source)];
      this.loading.set(twin, loading.text);
      this.origins.set(twin, { ...loading, source });
    }
    for (const [index, demand] of demands.entries()) {
      if (demand.contracts.length === 0) continue;
      const file = freeName(workspace, `guarantees-${index}`);
      const bad = demand.contracts.find((text) => !isOneCall(text) || forbiddenIn(parse(file, text)));
      if (bad !== undefined) this.reject(demand, `${JSON.stringify(bad)} is not one call of a contract.`);
      this.stating.set(file, contractsAsModule(demand.contracts, imports(demand.contracts.join("\n"), file)));
      this.demandFiles.set(demand, file);
    }
    this.program = workspace.compile(new Map([...this.own, ...this.loading, ...this.stating]));
    this.refuseHiddenImports();
    this.scope = workspace.scopeOf(this.program);
    this.lowered = lowerProgram(this.program, this.scope);
  }

  entriesIn(file: string): FoundEntry[] {
    return this.lowered.entries.filter(({ sourceFile }) => sourceFile === this.program.getSourceFile(file));
  }

  /** For each file, an entry that does what loading the file does, and guarantees to make no effect. */
  loadingEntries(): FoundEntry[] {
    return [...this.loading.keys()].map((file) => amended(this.wrapperOf(file), { name: "Module-level code" }));
  }

  /** The entry that a generated module consists of, which must span all the text that was put into it. */
  wrapperOf(file: string): FoundEntry {
    const [first] = this.program.getSourceFile(file)!.statements as unknown as TS.ExpressionStatement[];
    const found = this.entriesIn(file).find(({ calls }) => calls[0] === first!.expression);
    const { source, end = first!.end } = this.origins.get(file) ?? {};
    if (found && first!.end === end) return found;
    const message = "This cannot be read as the body of a function. Write it more plainly.";
    throw new Refusal("unsupported", [problemAt(this.workspace, source ?? this.sources[0]!, 0, message)]);
  }

  guaranteesOf(demand: Demand): Entry["guarantees"] {
    const file = this.demandFiles.get(demand);
    if (!file) return [];
    const [error] = this.diagnostics(file);
    if (error) this.reject(demand, ts.flattenDiagnosticMessageText(error.messageText, " "));
    return this.wrapperOf(file).entry.guarantees;
  }

  isStatedBy(demand: Demand, span: Span): boolean {
    return this.demandFiles.get(demand) === path.resolve(this.workspace.root, span.file);
  }

  reject({ label, isHosts }: Demand, why: string): never {
    if (isHosts) throw new ConfigurationError("option", `${label}: ${why}`);
    throw new Refusal("malformed", [problemAt(this.workspace, this.sources[0]!, 0, `${label}: ${why}`)]);
  }

  /** Types prove nothing inside a program, so ignoring an error costs no soundness. */
  compilerErrors(isTypeScriptFile: boolean): Problem[] {
    return [...this.own.keys()].flatMap((file) => {
      const isStrict = isTypeScriptFile && !this.isBare && file.endsWith("ts");
      return this.diagnostics(file).flatMap(({ code, start = 0, messageText }) => {
        const text = ts.flattenDiagnosticMessageText(messageText, "\n");
        const counts = isStrict || code < 2000 || MISTAKES.includes(code) || /^Property.*'typeof import/.test(text);
        return counts ? [this.problem(file, start, text.replace(/'typeof import\(.*?\)'/g, "this layer"))] : [];
      });
    });
  }

  /** A copy of `value` whose spans point into the program as it was written. */
  restore<T>(value: T): T {
    return JSON.parse(JSON.stringify(value), (_key, item: Partial<Span> | null) => {
      const isSpan = typeof item?.file === "string" && typeof item.start === "number" && "column" in item;
      const origin = isSpan && this.origins.get(path.resolve(this.workspace.root, item.file!));
      if (!origin) return item;
      const start = Math.max(0, item.start! - origin.shift);
      const { file, line, column } = problemAt(this.workspace, origin.source, start, "");
      return { ...item, file, start, line, column };
    }) as T;
  }

  /** In JavaScript, `require` and a type in a comment bring in a file too, which could redeclare a layer's types. */
  private refuseHiddenImports(): void {
    const { workspace, own } = this;
    for (const file of own.keys()) {
      const hidden = importSpecifiers(this.program.getSourceFile(file)!).find(({ text }) => {
        const target = workspace.resolve(text, file);
        return !target || !(own.has(target) || workspace.isApi(target) || workspace.trusted(target));
      });
      if (hidden) throw new Refusal("unsupported", [this.problem(file, hidden.pos, ONLY_DECLARATIONS)]);
    }
  }

  private problem(file: string, position: number, text: string): Problem {
    const { source, shift } = this.origins.get(file)!;
    return problemAt(this.workspace, source, position - shift, text);
  }

  private diagnostics(file: string): TS.Diagnostic[] {
    const source = this.program.getSourceFile(file);
    return [...this.program.getSyntacticDiagnostics(source), ...this.program.getSemanticDiagnostics(source)];
  }
}
