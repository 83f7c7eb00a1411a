// `ts-surety/jest`: stands before the transformer that compiles for Jest. Jest keeps each file's output under a key,
// and what a file is given depends on other files, so the key too is made of the text with its additions.
import { createRequire } from "node:module";
import path from "node:path";
import { sha256 } from "../../files.js";
import { BuildFailure } from "../failure.js";
import { type PluginOptions, Session } from "./session.js";

interface JestOptions extends PluginOptions {
  /** As in Jest's "transform". Default: "ts-jest". */
  compiler?: string | [name: string, options: object];
}

interface Call {
  config: { rootDir: string };
  configString: string;
  /** Jest makes a new one for each test file. */
  cacheFS: Map<string, string>;
}

type Step = (code: string, file: string, call: Call & { transformerConfig: object }) => unknown;

interface Transformer {
  process: Step;
  getCacheKey?: Step;
  createTransformer?(options: object): Transformer;
}

function loadCompiler(name: string, options: object, root: string): Transformer {
  const loaded = createRequire(path.join(root, "package.json"))(name) as Transformer & { default?: Transformer };
  const transformer = loaded.default ?? loaded;
  return transformer.createTransformer?.(options) ?? transformer;
}

function createTransformer({ compiler = "ts-jest", ...options }: JestOptions = {}): Transformer {
  const [name, transformerConfig = {}] = typeof compiler === "string" ? [compiler] : compiler;
  const session = new Session(options);
  let compiles: Transformer | undefined;
  let testFile: unknown;

  const proved = (code: string, file: string, { config, cacheFS }: Call): string => {
    session.root = config.rootDir;
    if ((cacheFS !== testFile && session.isStale()) || session.differs(file, code))
      for (const warning of session.prove().warnings) console.warn(warning);
    testFile = cacheFS;
    if (session.outcome.errors.length > 0) throw new BuildFailure(session.outcome.errors);
    return session.transform(file, code)?.code ?? code;
  };
  const step =
    (method: "process" | "getCacheKey"): Step =>
    (code, file, call) => {
      const text = proved(code, file, call);
      compiles ??= loadCompiler(name, transformerConfig, call.config.rootDir);
      return (
        compiles[method]?.(text, file, { ...call, transformerConfig }) ??
        sha256(JSON.stringify([text, file, call.configString]))
      );
    };
  return { process: step("process"), getCacheKey: step("getCacheKey") };
}

export default { createTransformer };
