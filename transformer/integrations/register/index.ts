// `node --import ts-surety/register`: proves the project before any of it runs, and then serves it to Node's loaders.
import Module, { register } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import { compile } from "./compile.js";
import { scriptFor, type Scripts, sourceFor } from "./scripts.js";

/** A thread inherits it. The prover's own threads find it empty, and the program's find the scripts. */
const SHARED = "ts-surety.scripts";

interface Loaded {
  filename?: string;
  _compile(code: string, file: string): void;
}

/** Node 20 has no public hooks for `require`. */
interface CommonJsLoader {
  _resolveFilename(specifier: string, importer?: Loaded, ...rest: unknown[]): string;
  _extensions: Record<string, (module: Loaded, file: string) => void>;
}

function prove(): Scripts {
  setEnvironmentData(SHARED, new Map());
  const { scripts, errors, warnings, inputs } = compile(process.argv[1], process.env.SURETY_PROJECT || undefined);
  // `node --watch` sees only what is loaded, and any input can change a verdict.
  if (process.env.WATCH_REPORT_DEPENDENCIES) process.send?.({ "watch:require": inputs });
  for (const message of [...warnings, ...errors]) console.error(message);
  if (errors.length > 0) process.exit(1);
  setEnvironmentData(SHARED, scripts);
  return scripts;
}

function serve(scripts: Scripts): void {
  process.setSourceMapsEnabled(true);
  register(pathToFileURL(path.join(import.meta.dirname, "register-hooks.cjs")), { data: scripts });

  const loader = Module as unknown as CommonJsLoader;
  const { _resolveFilename: resolve, _extensions: extensions } = loader;
  loader._resolveFilename = (specifier, importer, ...rest) =>
    (importer?.filename && sourceFor(scripts, importer.filename, specifier)) ||
    resolve.call(loader, specifier, importer, ...rest);
  for (const extension of [".ts", ".tsx", ".cts", ".js"]) {
    const load = extensions[extension] ?? extensions[".js"]!;
    extensions[extension] = (module, file) => {
      const script = scriptFor(scripts, file);
      return script ? module._compile(script.code, file) : load(module, file);
    };
  }
}

const scripts = (getEnvironmentData(SHARED) as Scripts | undefined) ?? prove();
if (scripts.size > 0) serve(scripts);
