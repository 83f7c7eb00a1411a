// From an import to the model that stands for it. Sound because it goes by the package that Node would load, by its
// real name and version, and an export that the model does not list is as unread as it would be with no model.
import path from "node:path";
import semver from "semver";
import { attempt } from "../../attempt.js";
import { installedPackage, isWithin, readJson, realPath } from "../../files.js";
import { keyName } from "../../ir/build.js";
import type { Definition } from "../../ir/definition.js";
import type { ModuleFacts } from "../../ir/module-facts.js";
import type { Expr, GlobalId, Node, Span } from "../../ir/nodes.js";
import { eachProperty } from "../../ir/walk.js";
import { memoised } from "../../memoised.js";
import { type Model, type ModelSource, markOf, splitSpecifier } from "../../models/format.js";
import type { LowerOptions } from "../options.js";
import { ID_KEYS } from "../summaries/format.js";

/** A model, restated for one installed package. */
interface Applied extends Model {
  label: string;
  /** The entry of `effectFree` or `pure` that names the package. */
  unread?: string;
}

/** A modelled module, or something that it exports. */
export interface Modelled {
  kind: "modelled";
  model: Applied;
  id: GlobalId;
  /** How it was imported: the specifier, then names. A summary resolves this again where it is used. */
  route: string[];
  /** For a module that holds one export, such as `lodash/chunk`: its name. */
  sole?: string;
}

export type Found = Modelled | { kind: "unread"; source: string } | Omit<Node<"unsupported">, "span">;

interface Installed {
  folder: string;
  name: string;
  version: string;
}

const WAY_OUT = "list the package under `effectFree` if it makes no effects, or bring a model with the `models` option";

export class Models {
  private readonly applied = new Map<string, Applied>();
  private readonly definitions = new Map<GlobalId, Definition>();
  private readonly installed = memoised((folder: string) => memoised((name: string) => installedAt(name, folder)));

  constructor(private readonly options: LowerOptions) {}

  /**
   * What the file `importer` gets by `specifier`. Nothing if no model is about that module, or if its types come
   * from `typesFile` and that is elsewhere, as with `paths`.
   */
  module(specifier: string, importer: string, typesFile?: string): Found | undefined {
    const parts = this.options.models?.length ? splitSpecifier(specifier) : undefined;
    const owner = parts && this.installed(path.dirname(importer))(parts.name);
    if (!owner) return undefined;
    const offers = this.options.models!.flatMap((source) =>
      Object.entries(source.modules).flatMap(([pattern, range]) => {
        const match = matching(pattern, owner.name + parts.subpath);
        return match ? [{ source, range, ...match }] : [];
      }),
    );
    if (offers.length === 0 || (typesFile && !describes(typesFile, owner))) return undefined;
    const offer = offers.find(({ range }) => semver.satisfies(owner.version, range));
    if (!offer) {
      const ranges = [...new Set(offers.map(({ range }) => range))].join(" or ");
      const construct = `${owner.name} ${owner.version}, since its model covers only versions ${ranges}`;
      return uncovered(this.unread(owner), construct, `Install one of those, ${WAY_OUT}.`);
    }
    const model = this.apply(offer.source, owner);
    const module: Modelled = { kind: "modelled", model, id: model.root, route: [specifier] };
    if (offer.sole === undefined) return module;
    const held = this.member(module, offer.sole)!;
    return held.kind === "modelled" ? { ...held, route: [specifier], sole: offer.sole } : held;
  }

  /** `owner.name`, unless that is an ordinary property of a value. */
  member(owner: Modelled, name: string): Found | undefined {
    const { model, id, sole } = owner;
    const route = [...owner.route, name];
    if (sole !== undefined && (name === "default" || name === sole)) return { ...owner, route };
    // A default export has the module's other exports as properties, as in CommonJS.
    const namespace = Object.entries(model.namespaces).find(([key, each]) => key === id || each.default === id)?.[1];
    if (!namespace) return undefined;
    if (Object.hasOwn(namespace, name)) return { kind: "modelled", model, id: namespace[name]!, route };
    if (name === "default") return { ...owner, route };
    const isFunction = this.definitions.get(id)?.init?.kind === "function";
    if (isFunction ? name in Function.prototype : !(id in model.namespaces) || this.isClass(namespace.default))
      return undefined;
    const construct = `\`${name}\`, which ${model.label} does not cover`;
    const found = uncovered(
      model.unread,
      construct,
      `Do without it, wrap it in an effect of a trusted layer, ${WAY_OUT}.`,
    );
    if (found.kind !== "unsupported") return found;
    return { ...found, unlisted: { model: model.label, member: name }, imported: { route, isDestructured: false } };
  }

  /** A module's value is its default export, as in CommonJS, unless it is being taken apart. */
  valueOf({ model, id, route }: Modelled, span: Span, isDestructured = false): Expr {
    const [whole] = Object.entries(model.namespaces).find(([, each]) => each.default === id) ?? [id];
    const chosen = isDestructured && !this.isClass(id) ? whole : (model.namespaces[id]?.default ?? id);
    return { kind: "global", id: chosen, span, imported: { route, isDestructured } };
  }

  /** What `importer` gets by the route of an import. */
  follow([specifier, ...names]: string[], importer: string): Found | undefined {
    return names.reduce(
      (found, name) => (found?.kind === "modelled" ? this.member(found, name) : found),
      this.module(specifier!, importer),
    );
  }

  definition(id: GlobalId): Definition | undefined {
    return this.definitions.get(id);
  }

  /** Of the models that have been imported so far. */
  facts(): ModuleFacts[] {
    return [...this.applied.values()].flatMap(({ facts }) => facts);
  }

  /** All that decides which models apply to code in `folders`, as JSON. */
  describe(folders: string[]): unknown {
    const sources = this.options.models ?? [];
    const names = new Set(sources.flatMap(({ modules }) => Object.keys(modules).map((m) => splitSpecifier(m)!.name)));
    const owners = folders.flatMap((folder) => [...names].flatMap((name) => this.installed(folder)(name) ?? []));
    return [sources.map(({ own }) => own), owners.map((owner) => [owner, this.unread(owner)])];
  }

  private isClass(id: GlobalId | undefined): boolean {
    return id !== undefined && this.definitions.get(id)?.init?.kind === "class";
  }

  private unread({ folder }: Installed): string | undefined {
    return this.options.effectFree(path.join(folder, "package.json"));
  }

  private apply(source: ModelSource, owner: Installed): Applied {
    const label = `the model of ${owner.name} ${owner.version}${source.own ? ` in ${source.own.file}` : ""}`;
    const key = `${label} ${this.options.models!.indexOf(source)}`;
    if (!this.applied.has(key)) {
      const model = restate(source.load(), label, owner.version, this.unread(owner));
      this.applied.set(key, model);
      for (const definition of model.definitions) this.definitions.set(definition.id, definition);
    }
    return this.applied.get(key)!;
  }
}

function uncovered(source: string | undefined, construct: string, instead: string): Found {
  return source === undefined ? { kind: "unsupported", construct, instead } : { kind: "unread", source };
}

function installedAt(specified: string, from: string): Installed | undefined {
  const folder = installedPackage(specified, from);
  const manifest = folder && (attempt(() => readJson(path.join(folder, "package.json"))) as Partial<Installed>);
  if (!manifest || typeof manifest.name !== "string") return undefined;
  return { folder, name: manifest.name, version: semver.valid(manifest.version) ?? "0.0.0" };
}

function describes(typesFile: string, { folder }: Installed): boolean {
  return isWithin(folder, realPath(typesFile)) || typesFile.includes("/@types/");
}

function matching(pattern: string, specifier: string): { sole?: string } | undefined {
  if (pattern.endsWith("/**")) return specifier.startsWith(pattern.slice(0, -2)) ? {} : undefined;
  const plain = specifier.replace(/(?<=\/.*)\.[cm]?js$/, "");
  if (!pattern.endsWith("/*")) return specifier === pattern || plain === pattern ? {} : undefined;
  return path.posix.dirname(plain) === pattern.slice(0, -2) ? { sole: path.posix.basename(plain) } : undefined;
}

/** Marks the model's ids and places, and settles what depends on the installed package. */
function restate(model: Model, label: string, version: string, unread: string | undefined): Applied {
  // A file that two models share is another file in each.
  const marked = (id: string): string => `${markOf(label)}${model.root.split("#")[0]} ${id}`;
  const { definitions, facts } = model;
  const written = new Set<string>();
  eachProperty(facts, ({ kind, key }, name) => {
    if (name === "key" && (kind === "set" || kind === "define")) written.add(keyName(key as Expr) ?? "");
  });
  const settled = (node: Expr): Expr => {
    if (node.kind === "class") {
      const isRoot = node.parent === undefined || node.parent.kind === "builtin";
      return { ...node, model: { label, unread, ...(isRoot && { fields: [...written] }) } };
    }
    if (node.kind === "if" && node.test.kind === "literal") return node.test.value ? node.then : node.otherwise;
    if (node.kind !== "call" || node.callee.kind !== "intrinsic") return node;
    const [first] = node.args;
    if (node.callee.name === "installed" && first?.kind === "literal")
      return { kind: "literal", value: semver.satisfies(version, String(first.value)) };
    if (node.callee.name === "isModelOf" && first?.kind === "literal")
      return { kind: "literal", value: Object.hasOwn(model.modules, String(first.value)) };
    if (node.callee.name !== "unmodelled" || unread === undefined) return node;
    return { ...node, callee: { kind: "unread", source: unread, span: node.span } };
  };
  // Through JSON, so that a node which two others share is restated once for each.
  const code = JSON.parse(JSON.stringify({ definitions, facts }), (_, node: Expr | null) =>
    node?.kind ? settled(node) : node,
  ) as Pick<Model, "definitions" | "facts">;
  eachProperty(code, (node, key) => {
    const value = node[key];
    if (typeof value !== "string" || node.kind === "private") return;
    if (ID_KEYS.has(key)) node[key] = marked(value);
    if (key === "file") node[key] = markOf(label) + value;
  });
  if (model.harmless && unread === undefined) {
    const members = [...Object.values(model.namespaces).flatMap(Object.keys), ...model.harmless];
    code.facts[0]!.accountsFor = { model: label, members };
  }
  const namespaces = Object.entries(model.namespaces).map(([id, members]) => [
    marked(id),
    Object.fromEntries(Object.entries(members).map(([name, member]) => [name, marked(member)])),
  ]);
  return { ...model, ...code, root: marked(model.root), namespaces: Object.fromEntries(namespaces), label, unread };
}
