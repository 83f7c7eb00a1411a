// The cache's folder. Each file is sealed, so damage is a miss. A signing build seals with a secret, so a forgery is
// a miss too. Every name depends on the prover, so nothing outlives a change to that.
// A folder that is read-only, full or out of date costs time, and never a build.
import { createHmac } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { attempt } from "../attempt.js";
import { findUp, installedPackage, readJson, writeAtomically } from "../files.js";
import { BUILD_ID, PACKAGE_ROOT } from "../version.js";

export interface Store {
  /** The place for what is known of `subject`. */
  slot<T>(kind: "proof" | "globals", subject: unknown): Slot<T>;
  /** Drops the least recently used files, if this build took the folder past its size. */
  trim(): void;
}

export interface Slot<T> {
  exists(): boolean;
  read(): T | undefined;
  write(content: T): void;
  /** Marks it as used. */
  touch(): void;
}

const FORMAT = "v1";
const MAX_BYTES = 64 * 2 ** 20;
const OWN_FILE = /^[0-9a-f]{64}\.(proof|globals)(\.[0-9a-f-]+\.tmp)?$/;

/** Nothing if the cache is off, or the prover runs from source and so has no identity. */
export function cacheFolder(root: string): string | undefined {
  if (!BUILD_ID || process.env.SURETY_CACHE === "off") return undefined;
  const owner = findUp(root, "node_modules") ?? root;
  return path.resolve(process.env.SURETY_CACHE_DIR || path.join(owner, "node_modules/.cache/ts-surety"));
}

export function openStore(folder: string, secret: Uint8Array, maxBytes = MAX_BYTES): Store {
  const prover = [FORMAT, BUILD_ID, solverVersion(), process.versions.v8].join(" ");
  const seal = (text: string): string => createHmac("sha256", secret).update(text).digest("hex");
  let grew = false;
  return {
    slot<T>(kind: string, subject: unknown): Slot<T> {
      const key = seal(prover + kind + JSON.stringify(subject));
      const file = path.join(folder, `${key}.${kind}`);
      return {
        exists: () => fs.existsSync(file),
        read() {
          const [mark, body] = attempt(() => fs.readFileSync(file, "utf8").split("\n")) ?? [];
          return body && mark === seal(key + body) ? (JSON.parse(body) as T) : undefined;
        },
        write(content) {
          const body = JSON.stringify(content);
          attempt(() => writeAtomically(file, `${seal(key + body)}\n${body}`));
          grew = true;
        },
        touch: () => attempt(() => fs.utimesSync(file, new Date(), new Date())),
      };
    },
    trim() {
      if (grew) attempt(() => trimFolder(folder, maxBytes));
    },
  };
}

function trimFolder(folder: string, maxBytes: number): void {
  const files = fs
    .readdirSync(folder)
    .filter((name) => OWN_FILE.test(name))
    .flatMap((name) => {
      const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
      return stats ? [{ name, size: stats.size, used: stats.mtimeMs }] : [];
    });
  let total = 0;
  for (const { name, size } of files.sort((a, b) => b.used - a.used)) {
    total += size;
    if (total > maxBytes) fs.rmSync(path.join(folder, name), { force: true });
  }
}

function solverVersion(): string | undefined {
  const folder = installedPackage("z3-solver", PACKAGE_ROOT);
  return folder && (readJson(path.join(folder, "package.json")) as { version: string }).version;
}
