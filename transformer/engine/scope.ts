// Resolves the options that name code. Each item becomes a real file or folder, and a file matches by
// whole segments of its own real path, so neither a look-alike name nor a link can borrow trust.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { findUp, installedPackage, isWithin, readJson, realPath, relativePath } from "../files.js";
import { referencedSource } from "../internals.js";
import type { LowerOptions } from "../lower/index.js";
import { bundledModels, modelsIn } from "../lower/models/sources.js";
import { memoised } from "../memoised.js";
import type { ModelSource } from "../models/format.js";
import { ConfigurationError } from "../report/catalogue.js";
import { PACKAGE_ROOT } from "../version.js";
import type { Options } from "./options.js";

interface Item {
  /** As written in the option. */
  text: string;
  places: string[];
}

const PACKAGE_NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;

const NO_SUCH_PATH = "there is no such file or folder. Paths are relative to the tsconfig, and are not globs.";

const isPath = (text: string): boolean => text.startsWith(".") || path.isAbsolute(text);

function unmatched(option: string, text: string): (why: string) => never {
  return (why) => {
    throw new ConfigurationError("unmatched", `The "${option}" item ${JSON.stringify(text)} matches nothing: ${why}`);
  };
}

export function resolveScope(program: TS.Program, root: string, options: Options): LowerOptions {
  /** A referenced project's declarations also stand for its source, which is what a path would name. */
  const identities = memoised((fileName: string): string[] => {
    const file = program.getSourceFile(fileName);
    const source = file && referencedSource(program, file);
    return (source ? [fileName, source] : [fileName]).map(realPath);
  });
  const covers = ({ places }: Item, fileName: string): boolean =>
    identities(fileName).some((file) => places.some((place) => isWithin(place, file)));
  const fileNames = program
    .getSourceFiles()
    .filter((file) => !program.isSourceFileDefaultLibrary(file))
    .map((file) => file.fileName);

  const resolve = (option: "trusted" | "effectFree" | "pure" | "decorators"): Item[] =>
    options[option].map((text) => {
      const fail = unmatched(option, text);
      if (!isPath(text)) return { text, places: packageFolders(text, root, fail) };
      if (option === "pure") fail('it names packages. List a file of your own under "effectFree", or let it be read.');
      const item = { text, places: [realPath(path.resolve(root, text))] };
      if (!fs.existsSync(item.places[0]!)) fail(NO_SUCH_PATH);
      if (!fileNames.some((name) => covers(item, name)))
        fail('the project has no file there. Add it to "include", or remove the item.');
      return item;
    });

  const trusted = [bundledLayers(root), ...resolve("trusted")];
  const effectFree = [...resolve("pure"), ...resolve("effectFree")];
  const decorators = resolve("decorators");
  const scope: LowerOptions = {
    root,
    trusted: memoised((fileName) => trusted.some((item) => covers(item, fileName))),
    effectFree: memoised((fileName) => effectFree.find((item) => covers(item, fileName))?.text),
    unreadPlaces: effectFree,
    pure: options.pure,
    decorators: (fileName) => decorators.some((item) => covers(item, fileName)),
    models: [...options.models.flatMap((text) => ownModels(text, root)), ...bundledModels()],
  };
  const both = fileNames.find((name) => scope.effectFree(name) && scope.trusted(name));
  if (both) {
    const why = "Its effects would go unseen. Narrow one of the two options.";
    throw new ConfigurationError("option", `${relativePath(root, both)} is both "trusted" and "effectFree". ${why}`);
  }
  return scope;
}

/** A package keeps its models in a folder of a fixed name. */
function ownModels(text: string, root: string): ModelSource[] {
  const fail = unmatched("models", text);
  const place = isPath(text)
    ? path.resolve(root, text)
    : path.join(packageFolders(text, root, fail)[0]!, "surety-models");
  if (!fs.existsSync(place)) fail(isPath(text) ? NO_SUCH_PATH : 'the package has no folder "surety-models".');
  const models = modelsIn(place, root);
  return models.length > 0 ? models : fail("no TypeScript file there calls `standsFor`.");
}

/** A package, the `@types` package that describes it, and the code that it generates beside itself. */
function packageFolders(name: string, root: string, fail: (why: string) => never): string[] {
  const folder = PACKAGE_NAME.test(name) ? (installedPackage(name, root) ?? ownPackage(name, root)) : undefined;
  if (!folder) {
    if (fs.existsSync(path.resolve(root, name))) fail(`it reads as a package name. For a path, write "./${name}".`);
    fail(
      PACKAGE_NAME.test(name)
        ? "no such package is installed."
        : 'name a whole package, or a path that starts with "./".',
    );
  }
  const types = installedPackage(`@types/${name.replace(/^@(.*)\//, "$1__")}`, root);
  // `@prisma/client` only passes on `.prisma/client`. No registry can publish such a name.
  const generated = name.startsWith("@") ? installedPackage(`.${name.slice(1)}`, folder) : undefined;
  return [folder, types, generated].filter((each) => each !== undefined);
}

/** A layer's own build may share the tsconfig that names it. */
function ownPackage(name: string, root: string): string | undefined {
  const folder = findUp(realPath(root), "package.json");
  return folder && (readJson(path.join(folder, "package.json")) as { name?: unknown }).name === name
    ? folder
    : undefined;
}

function bundledLayers(root: string): Item {
  const copies = [realPath(PACKAGE_ROOT), installedPackage("ts-surety", root)].filter((copy) => copy !== undefined);
  return { text: "ts-surety/layers", places: copies.map((copy) => path.join(copy, "dist/runtime/layers")) };
}
