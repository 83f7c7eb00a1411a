// A summary is the IR of one module, stored beside its declaration file, since that has no bodies.
// It holds no conclusions: what is trusted, and what can change, is decided by the project that proves.
import { sha256 } from "../../files.js";
import type { Definition } from "../../ir/definition.js";
import type { ModuleFacts } from "../../ir/module-facts.js";
import type { Expr, GlobalId } from "../../ir/nodes.js";

export const SUMMARY_VERSION = 1;

/** Paths are relative to the summary's folder, and use forward slashes. */
export interface Summary {
  /** The folder that its spans are relative to. */
  root: string;
  source: string;
  /** The files that it describes, each with its `scriptDigest`. */
  scripts: Record<string, string>;
  imports: Import[];
  /** Its imports are bound before it runs. */
  isEsModule?: boolean;
  exports: { name: string; value: Expr }[];
  definitions: Definition[];
  /** The module's own, then those of the JSON files that it imports. */
  facts: [ModuleFacts, ...ModuleFacts[]];
}

/** A module that has a summary too. */
export interface Import {
  /** For a module of another package. */
  specifier?: string;
  /** Its declaration file, if it is built with this one. */
  path?: string;
  /** The exports that this summary was resolved through. If one now leads elsewhere, the summary is stale. */
  links: { module: GlobalId; name: string; id: GlobalId }[];
}

export function summaryFile(declarationFile: string): string {
  return `${declarationFile}.surety.json`;
}

/** Ignores what a checkout or the compiler may change without changing the meaning. */
export function scriptDigest(fileName: string, text: string): string {
  const plain = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  return sha256(fileName.endsWith(".json") ? JSON.stringify(JSON.parse(plain)) : plain);
}

export function encodeSummary(summary: Summary): string {
  // Quotes inside a string are escaped, so only a real property can match.
  const content = JSON.stringify(summary).replaceAll('"trusted":true', '"trusted":false');
  return `{"version":${SUMMARY_VERSION},"checksum":"${sha256(content)}","content":${content}}\n`;
}

export function decodeSummary(text: string): { summary: Summary; checksum: string } | "corrupt" | "newer" | "older" {
  try {
    const { version, checksum, content } = JSON.parse(text) as { version: unknown; checksum: string; content: Summary };
    if (typeof version !== "number") return "corrupt";
    if (version !== SUMMARY_VERSION) return version > SUMMARY_VERSION ? "newer" : "older";
    return sha256(JSON.stringify(content)) === checksum ? { summary: content, checksum } : "corrupt";
  } catch {
    return "corrupt";
  }
}

/** The properties whose string values are ids of globals, or of private names. */
export const ID_KEYS = new Set(["id", "global", "policies", "module", "owner"]);

const STAMP = /^\/\/ ts-surety ([0-9a-f]{64})\r?$/m;

/** The digest that ends a declaration file (emit/stamps.ts). */
export function stampIn(declarations: string): string | undefined {
  return STAMP.exec(declarations)?.[1];
}
