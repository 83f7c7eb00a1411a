// The models that a project can use: those of its `models` option, and then the bundled ones.
import fs from "node:fs";
import path from "node:path";
import { readJson, relativePath, sha256 } from "../../files.js";
import type { Model, ModelSource } from "../../models/format.js";
import { PACKAGE_ROOT } from "../../version.js";
import { lowerModels } from "./lower.js";

const BUNDLED = path.join(PACKAGE_ROOT, "dist/models");

export function bundledModels(): ModelSource[] {
  const index = readJson(path.join(BUNDLED, "index.json")) as Record<string, Model["modules"]>;
  return Object.entries(index).map(([file, modules]) => ({
    modules,
    load: () => readJson(path.join(BUNDLED, file)) as Model,
  }));
}

/** The models in a file, or anywhere in a folder. */
export function modelsIn(place: string, root: string): ModelSource[] {
  const names = fs.statSync(place).isDirectory() ? fs.readdirSync(place, { recursive: true, encoding: "utf8" }) : [""];
  const files = names.map((name) => path.join(place, name)).filter((file) => /(?<!\.d)\.[cm]?ts$/.test(file));
  return [...lowerModels(files.sort(), root)].map(([file, model]) => ({
    modules: model.modules,
    own: { file: relativePath(root, file), digest: sha256(JSON.stringify(model)) },
    load: () => structuredClone(model),
  }));
}
