// Holds an output folder, and the dependencies that its proofs read, to its attestation.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { canonicalJson } from "../../runtime/datum.js";
import { isWithin, realPath } from "../files.js";
import { memoised } from "../memoised.js";
import {
  ATTESTATION_FILE,
  readAttestation,
  Refusal,
  type AttestedReceipt,
  type Dependency,
  type Layers,
  type Statement,
} from "./attestation.js";
import { fileDigest, follow, isForTools, manifestDigest, nameOf, scriptsIn } from "./contents.js";
import { embeddedReceipts } from "./embedded.js";
import { resolveNames } from "./names.js";
import { manifestOf } from "./packages.js";
import { breaches, type Policy, type Unattested } from "./policy.js";
import { usesTesting } from "./testing.js";

export interface Verification {
  /** Empty if the output may be deployed. */
  faults: string[];
  /** Those of the project, then those of the projects that it references. */
  receipts: AttestedReceipt[];
  /** The names in the policy that could not be held to the build's layers. */
  unchecked: string[];
}

/** `keys` are as for `readAttestation`. */
export function verify(outDir: string, keys?: KeyObject[], policy?: Policy): Verification {
  const inspection = new Inspection(keys);
  const { faults, receipts } = inspection;
  let unchecked: string[] = [];
  inspection.refusing(() => {
    inspection.output(outDir);
    if (receipts.length === 0) faults.add("No entry is proved, so the build promises nothing.");
    inspection.refuseTesting(policy?.allowTesting ?? []);
    if (!policy) return;
    const unattested = inspection.unattested();
    const layers = inspection.layers();
    const names = resolveNames(policy, layers, [...receipts, ...unattested.map(({ receipt }) => receipt)]);
    const imports = layers.flatMap((each) => each?.imports ?? []);
    for (const fault of [...names.faults, ...breaches(names.policy, receipts, unattested, imports)]) faults.add(fault);
    unchecked = names.unchecked;
  });
  return { faults: [...faults], receipts, unchecked };
}

/** Several projects may rest on one package, so each file and each attestation is read once. */
class Inspection {
  readonly faults = new Set<string>();
  readonly receipts: AttestedReceipt[] = [];
  private readonly statements = new Map<string, Statement>();
  /** Those that are deployed, apart from ts-surety's own. */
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
    for (const file of this.compare(folder, digests, { installed: false })) this.scripts.add(file);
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

  layers(): (Layers | undefined)[] {
    return [...this.statements.values()].flatMap(
      ({ predicate }): (Layers | undefined)[] => predicate.layers ?? [undefined],
    );
  }

  refuseTesting(allowed: string[]): void {
    for (const file of this.scripts) {
      if (allowed.some((place) => isWithin(realPath(place), realPath(file)))) continue;
      if (!usesTesting(fs.readFileSync(file, "utf8"))) continue;
      const fix = 'Leave tests out of the build, or list it under the policy\'s "allowTesting".';
      this.faults.add(`${file} uses ts-surety/testing, which calls effects without a proof. ${fix}`);
    }
  }

  private dependency(dependency: Dependency, outDir: string): void {
    const { route, folder, manifest, read, pin } = dependency;
    const name = nameOf(dependency);
    const home = follow(route, outDir);
    if (!home && !read) return;
    const output = home && (path.relative(process.cwd(), path.join(home, folder)) || ".");
    if (!home || !output || !fs.existsSync(output))
      throw new Refusal(`The proofs read ${name}, which cannot be found from ${outDir}.`);
    if (manifestDigest(home) !== manifest)
      throw new Refusal(`The entry points in the package.json of ${name} have changed since the build.`);

    if ("scripts" in pin) {
      const isOurs = manifestOf(home).name === "ts-surety";
      // The runtime's own package leaves out the prover.
      const isNeeded = (file: string): boolean => file.startsWith("runtime/") || fs.existsSync(path.join(output, file));
      const needed = Object.entries(pin.scripts).filter(([file]) => !isOurs || isNeeded(file));
      const scripts = this.compare(output, Object.fromEntries(needed), { installed: true });
      if (!isOurs) for (const file of scripts) this.scripts.add(file);
    } else if (this.output(output).predicate.logic !== pin.logic)
      throw new Refusal(`${name} is not the build that ${outDir} was proved against. Rebuild with tspc -b.`);
  }

  /** Gives the scripts that are there. */
  private compare(folder: string, digests: Record<string, string>, kind: { installed: boolean }): string[] {
    for (const [name, digest] of Object.entries(digests)) {
      const file = path.join(folder, name);
      if (this.digestOf(file) === digest) continue;
      if (fs.existsSync(file)) this.faults.add(`${file} has changed since the build.`);
      else if (!isForTools(name)) this.faults.add(`${file} is missing.`);
    }
    const hint = "If an earlier build left it, build into an empty folder.";
    return scriptsIn(folder, kind).flatMap((name) => {
      const file = path.join(folder, name);
      if (Object.hasOwn(digests, name)) return this.digestOf(file) ? [file] : [];
      this.faults.add(`${file} was not part of the build. ${hint}`);
      return [];
    });
  }
}
