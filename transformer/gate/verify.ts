// Holds an output folder, and the dependencies that its proofs read, to its attestation.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import {
  ATTESTATION_FILE,
  readAttestation,
  Refusal,
  type AttestedReceipt,
  type Dependency,
  type Statement,
} from "./attestation.js";
import { fileDigest, follow, manifestDigest, scriptsIn } from "./contents.js";
import { breaches, type Policy } from "./policy.js";

export interface Verification {
  /** Empty if the output may be deployed. */
  faults: string[];
  /** Those of the project, then those of the projects that it references. */
  receipts: AttestedReceipt[];
}

/** Without `keys`, no signature is checked. */
export function verify(outDir: string, keys?: KeyObject[], policy?: Policy): Verification {
  return refusing(() => {
    const statement = readAttestation(path.join(outDir, ATTESTATION_FILE), keys);
    const dependencies = statement.predicate.dependencies.map((dependency) =>
      refusing(() => verifyDependency(dependency, outDir, keys)),
    );
    const parts = [verifyOutput(outDir, statement), ...dependencies];
    const receipts = parts.flatMap((part) => part.receipts);
    const faults = parts.flatMap((part) => part.faults);
    if (receipts.length === 0) faults.push("No entry is proved, so the build promises nothing.");
    return { faults: [...faults, ...(policy ? breaches(policy, receipts) : [])], receipts };
  });
}

function refusing(check: () => Verification): Verification {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { faults: [error.message], receipts: [] };
  }
}

function verifyOutput(folder: string, { subject, predicate }: Statement): Verification {
  const digests = new Map(subject.map(({ name, digest }) => [name, digest.sha256]));
  return {
    faults: differences(folder, digests, scriptsIn(folder, { installed: false })),
    receipts: predicate.receipts,
  };
}

function differences(folder: string, digests: Map<string, string>, scripts: string[]): string[] {
  const changed = [...digests].flatMap(([name, digest]) => {
    const file = path.join(folder, name);
    if (!fs.existsSync(file)) return [`${file} is missing.`];
    return fileDigest(file) === digest ? [] : [`${file} has changed since the build.`];
  });
  const added = scripts.filter((name) => !digests.has(name));
  const hint = "If an earlier build left it, build into an empty folder.";
  return [...changed, ...added.map((name) => `${path.join(folder, name)} was not part of the build. ${hint}`)];
}

function verifyDependency(
  { route, folder, manifest, read, pin }: Dependency,
  outDir: string,
  keys?: KeyObject[],
): Verification {
  const name = typeof route === "string" ? route : route.at(-1);
  const home = follow(route, outDir);
  if (!home && !read) return { faults: [], receipts: [] };
  const output = home && (path.relative(process.cwd(), path.join(home, folder)) || ".");
  if (!home || !output || !fs.existsSync(output))
    throw new Refusal(`The proofs read ${name}, which cannot be found from ${outDir}.`);
  if (manifestDigest(home) !== manifest)
    throw new Refusal(`The entry points in the package.json of ${name} have changed since the build.`);

  if ("scripts" in pin) {
    const present = scriptsIn(output, { installed: true });
    return { faults: differences(output, new Map(Object.entries(pin.scripts)), present), receipts: [] };
  }
  const statement = readAttestation(path.join(output, ATTESTATION_FILE), keys);
  if (statement.predicate.logic !== pin.logic)
    throw new Refusal(`${name} is not the build that ${outDir} was proved against. Rebuild with tspc -b.`);
  return verifyOutput(output, statement);
}
