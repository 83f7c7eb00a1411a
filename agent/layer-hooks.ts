// Node's module hooks, which serve layers that are TypeScript from the text that was proved.
import type { InitializeHook, LoadHook, ResolveHook } from "node:module";
import type { Script } from "./protocol.js";

const scripts = new Map<string, Script>();

export const initialize: InitializeHook<Record<string, Script>> = (more) => {
  for (const [url, script] of Object.entries(more)) scripts.set(url, script);
};

export const resolve: ResolveHook = (specifier, context, next) => {
  // An imported layer works in a project that has not installed the package, as any other layer does.
  if (specifier === "ts-surety/mcp") return next(specifier, { ...context, parentURL: import.meta.url });
  const imports = scripts.get(context.parentURL ?? "")?.imports ?? {};
  const target = Object.hasOwn(imports, specifier) ? imports[specifier]! : specifier;
  return scripts.has(target) ? { url: target, shortCircuit: true } : next(target, context);
};

export const load: LoadHook = (url, context, next) => {
  const script = scripts.get(url);
  return script ? { format: "module", source: script.code, shortCircuit: true } : next(url, context);
};
