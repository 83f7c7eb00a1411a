import * as v from "valibot";
import { ConfigurationError, NEEDS_TRANSFORM_PROGRAM, PLUGIN_EXAMPLE } from "../report/catalogue.js";

export interface Options {
  /** Folders, files or packages whose effects and contracts are believed. */
  trusted: string[];
  /** Folders, files or packages that are not read, and are assumed to make no effects. */
  effectFree: string[];
  /** Packages that are `effectFree`, and whose functions also keep, change and call nothing. */
  pure: string[];
  /** Folders, files or packages that hold library models, which are believed. */
  models: string[];
  /** Folders, files or packages whose decorators only record metadata. */
  decorators: string[];
  /** Warnings fail the build. */
  strict: boolean;
}

export const TRANSFORM = "ts-surety/transformer";

function places(option: string, example = `./src/${option}`): v.GenericSchema<string[] | undefined, string[]> {
  const message = `The ts-surety option "${option}" must be a list of paths or package names, such as ["${example}"].`;
  return v.optional(v.array(v.pipe(v.string(message), v.nonEmpty(message)), message), []);
}

const PluginEntry = v.strictObject(
  {
    transform: v.optional(v.string()),
    transformProgram: v.optional(v.unknown()),
    name: v.optional(v.string()),
    trusted: places("trusted"),
    effectFree: places("effectFree"),
    pure: places("pure", "slugify"),
    models: places("models"),
    decorators: places("decorators"),
    strict: v.optional(v.boolean('The ts-surety option "strict" must be true or false.'), false),
  },
  (issue) =>
    `ts-surety has no option ${issue.received}. Its options are "trusted", "effectFree", "pure", "models", "decorators" and "strict".`,
);

/** Reads ts-surety's entry of a tsconfig's `plugins`. */
export function parseOptions(entry: unknown): Options {
  const parsed = v.safeParse(PluginEntry, entry);
  if (!parsed.success) throw new ConfigurationError("option", parsed.issues[0].message);
  const { transformProgram, trusted, effectFree, pure, models, decorators, strict } = parsed.output;
  if (transformProgram !== true) throw new ConfigurationError("setup", NEEDS_TRANSFORM_PROGRAM);
  return { trusted, effectFree, pure, models, decorators, strict };
}

/** Finds ts-surety among a tsconfig's `plugins`. */
export function findPluginEntry(plugins: unknown): unknown {
  const entries = (Array.isArray(plugins) ? plugins : []).filter((entry) => entry?.transform === TRANSFORM);
  if (entries.length <= 1) return entries[0];
  throw new ConfigurationError("setup", `"plugins" lists ${TRANSFORM} ${entries.length} times. Merge them into one.`);
}

export function otherTransforms(plugins: unknown): string[] {
  const names = (Array.isArray(plugins) ? plugins : []).map((entry) => entry?.transform);
  return names.filter((name) => name && name !== TRANSFORM);
}

export function missingPlugin(configFile: string): ConfigurationError {
  const fix = `Add ${PLUGIN_EXAMPLE} to "compilerOptions"."plugins".`;
  return new ConfigurationError("setup", `${configFile} does not use ts-surety. ${fix}`);
}
