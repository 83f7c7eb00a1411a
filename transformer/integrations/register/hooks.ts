// The hooks of `ts-surety/register` for ES modules. Node runs them in a thread of their own.
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { scriptFor, type Scripts, sourceFor } from "./scripts.js";

let scripts: Scripts;

export const initialize: InitializeHook<Scripts> = (given) => {
  scripts = given;
};

const fileOf = (url = ""): string | undefined => (url.startsWith("file:") ? fileURLToPath(url) : undefined);

export const resolve: ResolveHook = (specifier, context, next) => {
  const importer = fileOf(context.parentURL);
  const source = importer && sourceFor(scripts, importer, specifier);
  return next(source ? pathToFileURL(source).href : specifier, context);
};

export const load: LoadHook = (url, context, next) => {
  const file = fileOf(url);
  const script = file && scriptFor(scripts, file);
  if (!script) return next(url, context);
  // With no source, Node hands the file to `require`.
  return {
    shortCircuit: true,
    ...(script.isCommonJs ? { format: "commonjs" } : { format: "module", source: script.code }),
  };
};
