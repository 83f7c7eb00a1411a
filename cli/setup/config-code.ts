// Small edits to a tool's configuration, where that is code. Each gives nothing if the code is of a shape it does not know.
import MagicString from "magic-string";
import type * as TS from "typescript";
import { directivesIn } from "../../transformer/emit/additions.js";
import { ts } from "../../transformer/typescript.js";

export class ConfigCode {
  private readonly file: TS.SourceFile;
  private readonly edited: MagicString;

  constructor(name: string, text: string) {
    this.file = ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
    this.edited = new MagicString(text);
  }

  /** `export default config` becomes `export default wrapper(config)`. */
  wrapped(wrapper: string, from: string): string | undefined {
    const exported = this.exported();
    if (!exported) return undefined;
    this.edited.appendLeft(exported.getStart(), `${wrapper}(`).appendLeft(exported.end, ")");
    return this.importing(wrapper, from);
  }

  /** Puts `plugin()` first in the configuration's `plugins`. */
  withPlugin(plugin: string, from: string): string | undefined {
    const config = this.objectIn(this.exported());
    if (!config) return undefined;
    const plugins = config.properties.find(({ name }) => name && /^["']?plugins["']?$/.test(name.getText()));
    // What is spread later would take the place of the list.
    if (config.properties.some((each) => ts.isSpreadAssignment(each) && each.pos > (plugins?.pos ?? -1)))
      return undefined;
    if (!plugins) {
      const [first] = config.properties;
      const gap = first ? this.file.text.slice(first.pos, first.getStart()).match(/\s*$/)![0] : " ";
      this.edited.appendLeft(config.properties.pos, `${gap}plugins: [${plugin}()]${first ? "," : " "}`);
    } else if (ts.isPropertyAssignment(plugins) && ts.isArrayLiteralExpression(plugins.initializer)) {
      const { elements } = plugins.initializer;
      this.edited.appendLeft(elements[0]?.getStart() ?? elements.pos, `${plugin}()${elements[0] ? ", " : ""}`);
    } else return undefined;
    return this.importing(plugin, from);
  }

  private exported(): TS.Expression | undefined {
    for (const statement of this.file.statements) {
      if (ts.isExportAssignment(statement)) return statement.expression;
      const assigned = ts.isExpressionStatement(statement) && statement.expression;
      if (assigned && ts.isBinaryExpression(assigned) && assigned.left.getText() === "module.exports")
        return assigned.right;
    }
    return undefined;
  }

  /** Sees through `defineConfig(...)`, a constant, a type and an arrow function. */
  private objectIn(node: TS.Node | undefined, depth = 0): TS.ObjectLiteralExpression | undefined {
    if (!node || depth > 8) return undefined;
    if (ts.isObjectLiteralExpression(node)) return node;
    const inner = (next: TS.Node | undefined): TS.ObjectLiteralExpression | undefined => this.objectIn(next, depth + 1);
    if (ts.isCallExpression(node)) return node.arguments.length === 1 ? inner(node.arguments[0]) : undefined;
    if (ts.isArrowFunction(node)) return inner(node.body);
    if (ts.isParenthesizedExpression(node) || ts.isSatisfiesExpression(node) || ts.isAsExpression(node))
      return inner(node.expression);
    const constants = this.file.statements
      .filter(ts.isVariableStatement)
      .flatMap((each) => each.declarationList.declarations);
    return inner(constants.find(({ name }) => name.getText() === node.getText())?.initializer);
  }

  /** After the directives, so that a comment such as `// @ts-check` may stay first. */
  private importing(name: string, from: string): string | undefined {
    const { text, statements } = this.file;
    if (new RegExp(`\\b${name}\\b`).test(text)) return undefined;
    const line = ts.isExternalModule(this.file)
      ? `import ${name} from "${from}";`
      : `const ${name} = require("${from}");`;
    const first = statements[directivesIn(statements)]!;
    const newline = text.includes("\r\n") ? "\r\n" : "\n";
    return this.edited.appendLeft(first.getStart(this.file, true), line + newline).toString();
  }
}
