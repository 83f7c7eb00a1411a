// Holds an output folder, and the dependencies that its proofs read, to its attestation.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { canonicalJson } from "../../runtime/datum.js";
import { realPath } from "../files.js";
import { memoised } from "../memoised.js";
import {
  ATTESTATION_FILE,
  readAttestation,
  Refusal,
  type AttestedReceipt,
  type Dependency,
  type Statement,
} from "./attestation.js";
import { fileDigest, follow, manifestDigest, scriptsIn } from "./contents.js";
import { embeddedReceipts } from "./embedded.js";
import { breaches, type Policy, type Unattested } from "./policy.js";

export interface Verification {
  /** Empty if the output may be deployed. */
  faults: string[];
  /** Those of the project, then those of the projects that it references. */
  receipts: AttestedReceipt[];
}

/** Without `keys`, no signature is checked. */
export function verify(outDir: string, keys?: KeyObject[], policy?: Policy): Verification {
  const inspection = new Inspection(keys);
  const { faults, receipts } = inspection;
  inspection.refusing(() => {
    inspection.output(outDir);
    if (receipts.length === 0) faults.add("No entry is proved, so the build promises nothing.");
    if (policy) for (const breach of breaches(policy, receipts, inspection.unattested())) faults.add(breach);
  });
  return { faults: [...faults], receipts };
}

/** Several projects may rest on one package, so each file and each attestation is read once. */
class Inspection {
  readonly faults = new Set<string>();
  readonly receipts: AttestedReceipt[] = [];
  private readonly statements = new Map<string, Statement>();
  private readonly scripts = new Set<string>();
  private readonly digestOf = memoised(fileDigest);

  constructor(private readonly keys?: KeyObject[]) {}

  refusing(check: () => void): void {
    try {
      check();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.faults.add(error.message);
    }
  }

  output(folder: string): Statement {
    const known = this.statements.get(realPath(folder));
    if (known) return known;
    const statement = readAttestation(path.join(folder, ATTESTATION_FILE), this.keys);
    this.statements.set(realPath(folder), statement);
    const { subject, predicate } = statement;
    const digests = Object.fromEntries(subject.map(({ name, digest }) => [name, digest.sha256]));
    this.compare(folder, digests, { installed: false });
    this.receipts.push(...predicate.receipts);
    for (const dependency of predicate.dependencies) this.refusing(() => this.dependency(dependency, folder));
    return statement;
  }

  unattested(): Unattested[] {
    const attested = new Set(this.receipts.map(canonicalJson));
    return [...this.scripts]
      .flatMap((file) => embeddedReceipts(file).map((receipt) => ({ file, receipt })))
      .filter(({ receipt }) => !attested.has(canonicalJson(receipt)));
  }

  private dependency({ route, folder, manifest, read, pin }: Dependency, outDir: string): void {
    const name = typeof route === "string" ? route : route.at(-1);
    const home = follow(route, outDir);
    if (!home && !read) return;
    const output = home && (path.relative(process.cwd(), path.join(home, folder)) || ".");
    if (!home || !output || !fs.existsSync(output))
      throw new Refusal(`The proofs read ${name}, which cannot be found from ${outDir}.`);
    if (manifestDigest(home) !== manifest)
      throw new Refusal(`The entry points in the package.json of ${name} have changed since the build.`);

    if ("scripts" in pin) return this.compare(output, pin.scripts, { installed: true });
    if (this.output(output).predicate.logic !== pin.logic)
      throw new Refusal(`${name} is not the build that ${outDir} was proved against. Rebuild with tspc -b.`);
  }

  private compare(folder: string, digests: Record<string, string>, kind: { installed: boolean }): void {
    for (const [name, digest] of Object.entries(digests)) {
      const file = path.join(folder, name);
      if (this.digestOf(file) === digest) continue;
      this.faults.add(fs.existsSync(file) ? `${file} has changed since the build.` : `${file} is missing.`);
    }
    const hint = "If an earlier build left it, build into an empty folder.";
    for (const name of scriptsIn(folder, kind)) {
      const file = path.join(folder, name);
      if (!Object.hasOwn(digests, name)) this.faults.add(`${file} was not part of the build. ${hint}`);
      else if (this.digestOf(file)) this.scripts.add(file);
    }
  }
}
