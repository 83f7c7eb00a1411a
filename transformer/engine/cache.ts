// The proof cache. A proof is a function of the prover, the entry's IR and the globals that it read. The first two
// name a file; the file lists proofs with a digest of each global read, and a proof is reused only if all still match.
// Each file is sealed, so damage is a miss. A signing build seals with a secret, so a forgery is a miss too.
import { createHmac } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { findUp, installedPackage, readJson, sha256, writeAtomically } from "../files.js";
import type { GlobalId } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import { memoised } from "../memoised.js";
import type { Proof } from "../prove/proof.js";
import { BUILD_ID, PACKAGE_ROOT } from "../version.js";

export interface ProofCache {
  get(entry: Entry): Proof | undefined;
  set(entry: Entry, proof: Proof): void;
  /** Drops the least recently used files, if this build took the cache past its size. */
  trim(): void;
}

interface Stored {
  reads: [GlobalId, digest: string][];
  proof: Proof;
}

const FORMAT = "v1";
const MAX_BYTES = 64 * 2 ** 20;
/** Per entry, so that switching between branches or undoing an edit is a hit. */
const MAX_PROOFS = 4;
const OWN_FILE = /^[0-9a-f]{64}\.proof(\.[0-9a-f-]+\.tmp)?$/;

export function cacheFolder(root: string): string | undefined {
  if (process.env.SURETY_CACHE === "off") return undefined;
  const owner = findUp(root, "node_modules") ?? root;
  return path.resolve(process.env.SURETY_CACHE_DIR || path.join(owner, "node_modules/.cache/ts-surety"));
}

export function openCache(folder: string, program: Program, secret: Uint8Array, maxBytes = MAX_BYTES): ProofCache {
  const prover = [FORMAT, BUILD_ID, solverVersion(), process.versions.v8].join(" ");
  const seal = (text: string): string => createHmac("sha256", secret).update(text).digest("hex");
  const keyOf = (entry: Entry): string => seal(prover + JSON.stringify(entry));
  const fileOf = (key: string): string => path.join(folder, `${key}.proof`);

  const digestOf = memoised((id: GlobalId) => sha256(JSON.stringify(program.global(id))));
  const isCurrent = ({ reads }: Stored): boolean =>
    attempt(() => reads.every(([id, digest]) => digestOf(id) === digest)) ?? false;

  const load = (key: string): Stored[] => {
    const [mark, body] = attempt(() => fs.readFileSync(fileOf(key), "utf8").split("\n")) ?? [];
    return body && mark === seal(key + body) ? (JSON.parse(body) as Stored[]) : [];
  };

  let grew = false;
  return {
    get(entry) {
      const key = keyOf(entry);
      const hit = load(key).find(isCurrent);
      if (hit) attempt(() => fs.utimesSync(fileOf(key), new Date(), new Date()));
      return hit?.proof;
    },
    set(entry, proof) {
      const key = keyOf(entry);
      const reads = proof.globals.map((id): [GlobalId, string] => [id, digestOf(id)]);
      const body = JSON.stringify([{ reads, proof }, ...load(key)].slice(0, MAX_PROOFS));
      attempt(() => writeAtomically(fileOf(key), `${seal(key + body)}\n${body}`));
      grew = true;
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

/** A cache that is read-only, full or out of date costs time, and never a build. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
