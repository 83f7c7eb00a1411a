// Where a file stands: its package, its name in ids and spans, and whose code it is.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { attempt } from "../attempt.js";
import { readJson, relativePath } from "../files.js";
import type { Span } from "../ir/nodes.js";
import { ts } from "../typescript.js";

export interface Package {
  name: string;
  folder: string;
}

/** `api` and `testing` are the entry points of ts-surety itself. */
export type Role = "platform" | "api" | "testing" | "other";

export class Files {
  private readonly packages = new Map<string, Package | undefined>();
  private readonly facts = new Map<TS.SourceFile, { path: string; key: string; role: Role }>();

  constructor(
    private readonly program: TS.Program,
    readonly root: string,
  ) {}

  /** The nearest package.json with a name. Those without one only set a module format. */
  packageOf(fileName: string): Package | undefined {
    const folder = path.dirname(path.resolve(this.root, fileName));
    if (!this.packages.has(folder)) {
      const isTop = path.dirname(folder) === folder || path.basename(folder) === "node_modules";
      this.packages.set(folder, readPackage(folder) ?? (isTop ? undefined : this.packageOf(folder)));
    }
    return this.packages.get(folder);
  }

  /** Starts every id of the file. Inside a package it is the same for every project that uses the package. */
  key(file: TS.SourceFile): string {
    return this.about(file).key;
  }

  role(file: TS.SourceFile): Role {
    return this.about(file).role;
  }

  span(node: TS.Node): Span {
    const file = node.getSourceFile();
    const start = node.getStart(file);
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    return { file: this.about(file).path, start, length: node.end - start, line: line + 1, column: character + 1 };
  }

  private about(file: TS.SourceFile): { path: string; key: string; role: Role } {
    let facts = this.facts.get(file);
    if (!facts) {
      const fileName = path.resolve(this.root, file.fileName);
      const owner = this.packageOf(fileName);
      const fromRoot = relativePath(this.root, fileName);
      const inside = owner ? relativePath(owner.folder, fileName) : fromRoot;
      const key = owner ? `${owner.name}/${inside}` : `./${fromRoot}`;
      const role = this.program.isSourceFileDefaultLibrary(file) ? "platform" : roleIn(owner, inside);
      this.facts.set(file, (facts = { path: fromRoot, key, role }));
    }
    return facts;
  }
}

function roleIn(owner: Package | undefined, file: string): Role {
  if (owner?.name === "@types/node") return "platform";
  if (owner?.name !== "ts-surety" || !/^(runtime|dist|testing)\//.test(file) || file.includes("/layers/"))
    return "other";
  return /(^|\/)testing[./]/.test(file) ? "testing" : "api";
}

function readPackage(folder: string): Package | undefined {
  const file = path.join(folder, "package.json");
  if (!fs.existsSync(file)) return undefined;
  // The compiler's reader also takes comments, but is slow.
  const manifest: unknown = attempt(() => readJson(file)) ?? ts.readConfigFile(file, ts.sys.readFile).config;
  const { name } = (manifest ?? {}) as Record<string, unknown>;
  return typeof name === "string" ? { name, folder } : undefined;
}
