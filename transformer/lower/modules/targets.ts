// The files that Node or a bundler may load for a package's name or a `#name`, by the rules of package.json.
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../../attempt.js";
import { findUp, installedPackage, readJson, realPath } from "../../files.js";
import { memoised } from "../../memoised.js";
import { splitSpecifier } from "../../models/format.js";

/** Whether a condition holds. Nothing if that is up to whoever starts Node or sets up the bundler. */
export type Conditions = (name: string) => boolean | undefined;

type Manifest = Record<string, unknown>;

export class Targets {
  private readonly manifest = memoised(
    (folder: string) => (attempt(() => readJson(path.join(folder, "package.json"))) ?? {}) as Manifest,
  );

  /** `mainFields` are those that may name the file of a package without `exports`. */
  constructor(private readonly mainFields: string[]) {}

  /** None if no package.json answers for the specifier. */
  of(specifier: string, folder: string, conditions: Conditions): string[] {
    const own = findUp(realPath(folder), "package.json");
    const from = (owner: string, map: unknown, key: string): string[] =>
      mapped(map, key, conditions).flatMap((target) => {
        if (target.startsWith("./")) return path.join(owner, target);
        const found = key.startsWith("#") && !target.startsWith("#") ? this.of(target, owner, conditions) : [];
        return found.length > 0 ? found : target;
      });
    if (specifier.startsWith("#")) return own ? from(own, this.manifest(own).imports, specifier) : [];

    const { name, subpath = "" } = splitSpecifier(specifier) ?? {};
    const isSelf = own && this.manifest(own).name === name && this.manifest(own).exports;
    const owner = isSelf ? own : name && installedPackage(name, folder);
    if (!owner) return [];
    const { exports } = this.manifest(owner);
    if (exports === undefined || exports === null)
      return subpath ? [existing(path.join(owner, subpath)) ?? []].flat() : this.mains(owner);
    const hasPaths = Object.keys(exports).some((key) => key.startsWith("."));
    return from(owner, hasPaths ? exports : { ".": exports }, `.${subpath}`);
  }

  /** For a folder that is imported by its name alone. */
  mains(folder: string): string[] {
    const manifest: Manifest = { main: "index", ...this.manifest(folder) };
    const named = this.mainFields.map((field) => manifest[field]).filter((main) => typeof main === "string");
    return named.map((main) => existing(path.join(folder, main)) ?? path.join(folder, main));
  }
}

function existing(base: string): string | undefined {
  return ["", ".js", ".json", "/index.js"]
    .map((ending) => base + ending)
    .find((file) => attempt(() => fs.statSync(file).isFile()));
}

/** An exact key comes first, then the pattern with the longest beginning. */
function mapped(map: unknown, key: string, conditions: Conditions): string[] {
  const entries = Object.entries(map ?? {});
  const exact = entries.find(([pattern]) => pattern === key);
  if (exact) return chosen(exact[1], conditions).targets;
  const [best] = entries
    .map(([pattern, value]) => ({ parts: pattern.split("*") as [string, string?], length: pattern.length, value }))
    .filter(({ parts: [head, tail], length }) => {
      return tail !== undefined && key.length >= length && key.startsWith(head) && key.endsWith(tail);
    })
    .sort((a, b) => b.parts[0].length - a.parts[0].length || b.length - a.length);
  if (!best) return [];
  const star = key.slice(best.parts[0].length, key.length - best.parts[1]!.length);
  return chosen(best.value, conditions).targets.map((target) => target.replaceAll("*", () => star));
}

/** Every target up to the first that is sure to be taken. */
function chosen(value: unknown, conditions: Conditions): { targets: string[]; isSure: boolean } {
  if (typeof value !== "object" || value === null)
    return { targets: typeof value === "string" ? [value] : [], isSure: true };
  const targets: string[] = [];
  for (const [name, inner] of Object.entries(value)) {
    const holds = Array.isArray(value) || name === "default" || conditions(name);
    if (holds === false) continue;
    const found = chosen(inner, conditions);
    targets.push(...found.targets);
    if (holds && found.isSure) return { targets, isSure: true };
  }
  return { targets, isSure: false };
}
