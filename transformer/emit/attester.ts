// Keeps the output folder's attestation true: there after a successful build, and gone after any other. It lists
// only bytes that this build wrote, or checked against what the build that wrote them noted.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import type { Receipt } from "../../runtime/receipt.js";
import { attempt } from "../attempt.js";
import { ATTESTATION_FILE, attestationText, type Statement } from "../attest/attestation.js";
import { fileDigest } from "../attest/contents.js";
import { isWithin, realPath, relativePath, sha256, writeAtomically } from "../files.js";
import { emittedSources, outputPaths } from "../internals.js";
import { summaryPath } from "./places.js";

export type Predicate = Statement["predicate"] & { receipts: Receipt[] };

/** What a build leaves in its output folder, for the next one to check. */
export interface Outputs {
  /** By path in the folder. The attestation is among them, if there is one. */
  digests: Record<string, string>;
  /** How many builds have found a file changed or missing. */
  repairs: number;
}

type Emit = (source: TS.SourceFile, write: TS.WriteFileCallback) => void;

export class Attester {
  /** The digests of what this build has written. */
  private readonly written = new Map<string, string>();
  /** The files of the last build that are as it left them. */
  private readonly kept: Map<string, string>;
  readonly repairs: number;

  constructor(
    private readonly program: TS.Program,
    private readonly folder: string,
    last: Outputs = { digests: {}, repairs: 0 },
  ) {
    this.kept = intactIn(folder, last);
    this.repairs = last.repairs + Number(this.kept.size < Object.keys(last.digests).length);
  }

  /** Call before the first file is written, so that a build that is killed leaves no attestation either. */
  withdraw(): void {
    const names = attempt(() => fs.readdirSync(this.folder)) ?? [];
    // With any draft that a killed build left.
    for (const name of names) if (name.startsWith(ATTESTATION_FILE)) fs.rmSync(path.join(this.folder, name));
    this.kept.delete(path.join(this.folder, ATTESTATION_FILE));
  }

  record(file: string, text: string, bom: boolean): void {
    this.written.set(path.resolve(file), sha256(bom ? `\uFEFF${text}` : text));
  }

  attest(predicate: Predicate, key: KeyObject | undefined, emit: Emit): void {
    // A host may keep the output in memory, or change it on the way.
    if ([...this.written].some(([file, digest]) => fileDigest(realPath(file)) !== digest)) return;
    // Whoever can change an output can change the notes too, so nothing is signed on their word.
    if (key) this.kept.clear();
    const outputs = emittedSources(this.program).flatMap((source) => this.checkedOutputs(source, emit));
    const text = attestationText(this.digestsOf([...outputs, ...this.written.keys()]), predicate, key);
    const file = path.join(this.folder, ATTESTATION_FILE);
    writeAtomically(file, text);
    this.record(file, text, false);
  }

  outputs(): Outputs {
    return { digests: this.digestsOf([...this.kept.keys(), ...this.written.keys()].sort()), repairs: this.repairs };
  }

  private digestsOf(files: string[]): Record<string, string> {
    const digests: Record<string, string> = {};
    for (const file of files) {
      const digest = this.written.get(file) ?? this.kept.get(file);
      if (digest && isWithin(this.folder, file)) digests[relativePath(this.folder, file)] = digest;
    }
    return digests;
  }

  /** An incremental build keeps files from earlier ones. Any that is in doubt is made again. */
  private checkedOutputs(source: TS.SourceFile, emit: Emit): string[] {
    const paths = [...Object.values(outputPaths(this.program, source)), summaryPath(this.program, source)];
    const outputs = paths.flatMap((file?: string) => (file ? [path.resolve(file)] : []));
    if (outputs.some((file) => isWithin(this.folder, file) && !this.written.has(file) && !this.kept.has(file))) {
      emit(source, (file, text, bom) => {
        const content = bom ? `\uFEFF${text}` : text;
        if (fileDigest(file) !== sha256(content)) writeAtomically(file, content);
      });
    }
    return outputs;
  }
}

export function intactIn(folder: string, { digests }: Outputs): Map<string, string> {
  const files = Object.entries(digests).map(([name, digest]) => [path.join(folder, name), digest] as const);
  return new Map(files.filter(([file, digest]) => fileDigest(file) === digest));
}
