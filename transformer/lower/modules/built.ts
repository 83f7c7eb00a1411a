// The order in which a built package loads. Nothing can be marked in it any more, so what is in doubt is refused.
import path from "node:path";
import { realPath, relativePath } from "../../files.js";
import type { GlobalId, Span } from "../../ir/nodes.js";
import type { Libraries } from "../summaries/libraries.js";
import type { Loaded } from "../summaries/load.js";
import { Graph } from "./graph.js";
import { HOISTED } from "./timeline.js";

export class BuiltModules {
  private readonly bySource: Map<string, Loaded>;
  private readonly imported: (module: Loaded) => Loaded[];
  private readonly imports: Graph<Loaded>;

  constructor(
    private readonly libraries: Libraries,
    root: string,
  ) {
    const beside = ({ declarationFile }: Loaded, file: string): string =>
      path.resolve(path.dirname(declarationFile), file);
    const all = libraries.all();
    const byFile = new Map(all.map((each) => [each.declarationFile, each]));
    this.bySource = new Map(all.map((each) => [relativePath(root, beside(each, each.summary.source)), each]));
    this.imported = (module) =>
      module.summary.imports.flatMap((each) => (each.path && byFile.get(realPath(beside(module, each.path)))) || []);
    this.imports = new Graph(this.imported);
  }

  /** Whether the global `id` may not be set yet when what is at `during` gets its value. */
  isEarly(id: GlobalId, during: Span): boolean {
    const definition = this.libraries.definition(id);
    if (!definition || definition.isOuter || /#@|::@|::prototype::/.test(id)) return false;
    const { span, setAt = span.start } = definition;
    const [reader, declarer] = [during, span].map(({ file }) => this.bySource.get(file));
    if (!reader || !declarer) return false;
    if (reader === declarer) return setAt > during.start && !this.isPartOf(id, during);
    const { imports } = this;
    if (!imports.leads(reader, declarer)) return false;
    const isLoadedFirst = (next: Loaded): boolean => imports.leads(next, declarer) && !imports.leads(next, reader);
    return !this.imported(reader).some(isLoadedFirst) && !(setAt === HOISTED && reader.summary.isEsModule);
  }

  /** A namespace is made of its members, and a file's policies come last. */
  private isPartOf(id: GlobalId, during: Span): boolean {
    const owner = this.libraries.definition(id.replace(/\.[^.#]*$/, ""));
    return during.length === 0 || (owner?.id !== id && owner?.span.start === during.start);
  }
}
