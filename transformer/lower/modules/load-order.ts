// A proof takes each global to have its value. Here that is shown of every read that it made, or left to the door.
//
// Sound because a read is in order only if the global was set, and passed on by each import and export between,
// before the code that reads it could run. The text shows that within one module, and for what a module imports from
// outside its own cycle. Within a cycle the order depends on which module is loaded first, so both moments are marked
// and the door compares them (runtime/loading.ts).
import path from "node:path";
import type * as TS from "typescript";
import type { Order } from "../../../runtime/receipt.js";
import { emitsCommonJs } from "../../internals.js";
import type { GlobalId, Span } from "../../ir/nodes.js";
import type { Followed, Mark, Read } from "../../ir/program.js";
import { memoised } from "../../memoised.js";
import { modelAt } from "../../models/format.js";
import { ts } from "../../typescript.js";
import { namespaceMembers } from "../definitions.js";
import { factsOf } from "../facts.js";
import { isJson, specifierOf } from "../names.js";
import type { Origin, Project } from "../project.js";
import type { Libraries } from "../summaries/libraries.js";
import { contains, nodeAt, rootDeclaration } from "../syntax.js";
import { BuiltModules } from "./built.js";
import { Graph, importGraph } from "./graph.js";
import { type Hop, Routes } from "./routes.js";
import { HOISTED, callsIn, earliest, ordinalOf, runsOnce, setAt, topStatement } from "./timeline.js";

/** Something that must have happened: `statement` has run as far as `position`. */
interface Step {
  statement: TS.Statement;
  position: number;
}

/** When some code runs: at `position` if it `isExact`, and otherwise at any time from then on. */
interface Moment {
  file: TS.SourceFile;
  position: number;
  isExact: boolean;
  /** What to mark, for the door to know when it first ran. */
  node?: TS.Node;
}

export interface Ordered {
  order: Order[];
  marks: Mark[];
  imports: Followed[];
  /** The reads that come too early, or that may and cannot be checked. */
  early: (Read & { name: string })[];
}

const nameIn = (id: GlobalId): string => id.replace(/^[^#]*#@?/, "").replaceAll("::", ".");
const isStar = (statement: TS.Statement): boolean => ts.isExportDeclaration(statement) && !statement.exportClause;

/** What a program's text says of the order in which it loads. */
export class Modules {
  readonly imports: Graph<TS.SourceFile>;
  readonly routes: Routes;
  readonly built: BuiltModules;
  readonly callsIn = memoised((file: TS.SourceFile) =>
    callsIn(this.project, file, this.isCommonJs(file) && this.imports.isOnCycle(file)),
  );

  private readonly nameGlobalsIn = memoised((key: string) => {
    const { program, files } = this.project;
    const file = program.getSourceFiles().find((each) => !each.isDeclarationFile && files.key(each) === key);
    if (file) factsOf(this.project, file);
  });

  constructor(readonly project: Project) {
    this.imports = importGraph(project.program);
    this.built = new BuiltModules(project.library as Libraries, project.options.root);
    this.routes = new Routes(project.checker);
  }

  isCommonJs(file: TS.SourceFile): boolean {
    return emitsCommonJs(this.project.program, file);
  }

  /** When the globals come from the cache, no index has given out their ids. */
  originOf(id: GlobalId): Origin | undefined {
    const { origins } = this.project;
    if (!origins.has(id) && !id.includes("::@")) this.nameGlobalsIn(id.slice(0, id.indexOf("#")));
    return origins.get(id);
  }

  /** Nothing for a place in a package's summary, a model or JSON. */
  sourceOf({ file }: Span): TS.SourceFile | undefined {
    const source = this.project.program.getSourceFile(path.resolve(this.project.options.root, file));
    return source && !source.isDeclarationFile && !isJson(source) ? source : undefined;
  }

  /** `entry` is the call that makes it one, `named` is its span, and `injected` the code that it may be given. */
  check(entry: TS.CallExpression, named: Span, reads: readonly Read[], injected: readonly Span[]): Ordered {
    const check = new Check(this, reads);
    const isMade = runsOnce(entry);
    const start: Moment = {
      file: entry.getSourceFile(),
      position: isMade ? entry.end : earliest(entry),
      isExact: false,
    };
    // Code can be injected at any time after it is made.
    const others = injected
      .flatMap((span) => check.momentOf(span) ?? [])
      .map((made) => (made.isExact ? { ...made, position: made.position + 1, isExact: false } : made));
    for (const read of reads) {
      const isCallee = read.during?.file === named.file && read.during.start === named.start && entry.arguments[1];
      check.read(isCallee ? { ...read, during: this.project.files.span(isCallee) } : read, start, others);
    }
    return check.result();
  }
}

class Check {
  private readonly order = new Map<string, Order>();
  private readonly marks = new Map<string, Mark>();
  private readonly imports: Followed[] = [];
  private readonly early: Ordered["early"] = [];
  private readonly routesOf = memoised((read: Read) => this.routes(read));
  /** Only the imports that the proof followed, since the compiler is sure to keep those. */
  private readonly followed = memoised((_file: TS.SourceFile) => new Map<TS.Statement, TS.SourceFile>());
  private readonly loads = new Graph((file: TS.SourceFile) => this.followed(file).values());

  constructor(
    private readonly modules: Modules,
    reads: readonly Read[],
  ) {
    for (const { statement, from } of reads.flatMap(this.routesOf).flat()) {
      const importer = statement.getSourceFile();
      if (!from || this.followed(importer).has(statement)) continue;
      this.followed(importer).set(statement, from);
      const { text: specifier } = specifierOf(statement) as TS.StringLiteral;
      if (!from.isDeclarationFile) this.imports.push({ importer: importer.fileName, specifier, file: from.fileName });
    }
  }

  result(): Ordered {
    const order = [...this.order.keys()].sort().map((key) => this.order.get(key)!);
    return { order, marks: [...this.marks.values()], early: this.early, imports: this.imports };
  }

  read(read: Read, entry: Moment, injected: Moment[]): void {
    const { project, built } = this.modules;
    const name = nameIn(read.id);
    const refuse = (): unknown => this.early.push({ ...read, name });
    const site = this.modules.sourceOf(read.at);
    if (modelAt(read.at)) return;
    if (read.during && !this.modules.sourceOf(read.during))
      return void (built.isEarly(read.id, read.during) && refuse());
    if (!site) return;

    const demand = (step: Step, moment: Moment, when: "before" | "once" | "now"): void => {
      if (this.precedes(step, moment)) return;
      const isHopeless = when === "before" && moment.isExact && moment.file === step.statement.getSourceFile();
      const isUnseen = when === "before" && !(project.options.hasDoor && moment.node);
      if (isHopeless || isUnseen) return void refuse();
      if (!project.options.hasDoor) return;
      const order: Order = { name, set: this.mark("after", step.statement) };
      if (when === "before") order.before = this.mark(moment.isExact ? "before" : "during", moment.node!);
      if (when === "once") order.once = this.mark("before", moment.file);
      this.order.set(JSON.stringify([order.set, order.before, order.once]), order);
    };
    const steps = this.stepsOf(read, (step, copy) => demand(step, this.momentAt(copy), "before"));
    const during = read.during && this.momentOf(read.during);
    for (const step of steps) {
      if (during) demand(step, during, "before");
      else if (this.loads.leads(entry.file, site)) demand(step, entry, "now");
      else for (const each of injected) if (this.loads.leads(each.file, site)) demand(step, each, "once");
    }
  }

  momentOf(span: Span): Moment | undefined {
    const file = this.modules.sourceOf(span);
    // A layer's policies are those of the whole file.
    if (file && span.length === 0) return { ...this.momentAt(file.statements.at(-1)!), position: file.end };
    const node = file && nodeAt(file, span, (each) => !ts.isSourceFile(each));
    if (!node) return undefined;
    const isName = (node.parent as TS.NamedDeclaration).name === node;
    return this.momentAt(isName ? rootDeclaration(node.parent) : node);
  }

  private momentAt(node: TS.Node): Moment {
    const [file, position, isExact] = [node.getSourceFile(), earliest(node), runsOnce(node)];
    if (isExact) return { file, position, isExact, node: topStatement(node) };
    // The mark follows the value, so nothing else may run in between.
    const value = ts.isExpression(node) ? node : (node as TS.HasExpressionInitializer).initializer;
    const pauses = (part: TS.Node): boolean => ts.isAwaitExpression(part) || ts.isYieldExpression(part);
    return { file, position, isExact, node: value && !contains(value, pauses) ? value : undefined };
  }

  private routes({ id, at }: Read): Hop[][] {
    const { project, routes } = this.modules;
    const file = this.modules.sourceOf(at);
    if (!file) return [];
    if (at.length > 0) {
      const node = nodeAt(file, at, ts.isExpression) as TS.Expression | undefined;
      return node ? routes.of(node) : [];
    }
    // It was read as a property of the module's namespace.
    return namespaceMembers(project, file).flatMap(([name, target]) => {
      const value = project.valueOf(target, file, at);
      return value.kind === "global" && value.id === id ? [routes.exported(file, name)] : [];
    });
  }

  /** What must precede a read. `copied` is told of what must precede a statement that takes a copy on the way. */
  private stepsOf(read: Read, copied: (step: Step, copy: TS.Statement) => void): Step[] {
    const { project } = this.modules;
    const origin = this.modules.originOf(read.id);
    const position = origin && setAt(project, origin);
    // A namespace is made of its members where it stands.
    const isPart = read.at.length === 0 && read.during !== undefined && read.at.file === read.during.file;
    const isOwnPart =
      isPart && origin && ts.isModuleDeclaration(topStatement(origin.declaration) ?? origin.declaration);
    const isSet = position !== undefined && position !== HOISTED && !isOwnPart;
    const own: Step[] = isSet ? [{ statement: topStatement(origin!.declaration), position }] : [];
    const routes = this.routesOf(read);
    const passed = routes.flatMap((hops, index) => {
      const steps: Step[] = [];
      for (const [at, hop] of [...hops.entries()].reverse()) {
        const { statement, from } = hop;
        const behind = [...steps, ...(index === routes.length - 1 ? own : [])];
        // `export default name` takes a copy. Of a variable that can change, that copy is the global that was read.
        if (!from) for (const step of behind) if (step.statement !== statement) copied(step, statement);
        for (const needed of this.neededAtOnce(hop, hops[at + 1], behind)) {
          const [set, before] = [this.mark("after", needed), this.mark("after", statement)];
          this.order.set(JSON.stringify([set, before]), { name: nameIn(read.id), set, before });
        }
        // An ES module's imports are bound before it runs. One of a package stands for all that the package sets.
        const isLinked = from && !from.isDeclarationFile && !isJson(from);
        if (!isLinked || this.runsInPlace(statement))
          steps.push({ statement, position: this.runsInPlace(statement) || !from ? statement.end : 0 });
      }
      return steps;
    });
    return [...own, ...passed];
  }

  /** What CommonJS keeps for good as it finds it, when it is handed a module that has not finished loading. */
  private neededAtOnce({ statement, from, isCopied }: Hop, next: Hop | undefined, behind: Step[]): TS.Statement[] {
    if (!from || !this.runsInPlace(statement) || !this.modules.imports.leads(from, statement.getSourceFile()))
      return [];
    if (from.statements.some((each) => ts.isExportAssignment(each) && each.isExportEquals))
      return from.statements.slice(-1);
    if (isCopied) return behind.map((step) => step.statement);
    return next && isStar(statement) && isStar(next.statement) ? [next.statement] : [];
  }

  private runsInPlace(statement: TS.Statement): boolean {
    return ts.isImportEqualsDeclaration(statement) || this.modules.isCommonJs(statement.getSourceFile());
  }

  private precedes({ statement, position }: Step, moment: Moment): boolean {
    const { imports } = this.modules;
    const { file } = moment;
    if (moment.position === HOISTED && imports.isOnCycle(file)) return false;
    const isPassed = (end: number): boolean =>
      end <= moment.position ||
      (!moment.isExact && !this.modules.callsIn(file).some((call) => call > moment.position && call <= end));
    const source = statement.getSourceFile();
    if (source === file) return isPassed(position);
    return [...this.followed(file)].some(
      ([imported, from]) =>
        this.loads.leads(from, source) &&
        !imports.leads(from, file) &&
        (!this.runsInPlace(imported) || isPassed(imported.end)),
    );
  }

  private mark(kind: "before" | "after" | "during", node: TS.Node): string {
    const { files } = this.modules.project;
    const span = files.span(node);
    const place = ts.isSourceFile(node) ? "start" : `${kind} ${ordinalOf(node)}`;
    const id = `${files.key(node.getSourceFile())}#${place}`;
    this.marks.set(id, { kind, id, span: ts.isSourceFile(node) ? { ...span, length: 0 } : span });
    return id;
  }
}
