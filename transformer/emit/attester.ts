// Keeps the output folder's attestation true: there after a successful build, and gone after any other.
import type { KeyObject } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import type { Receipt } from "../../runtime/receipt.js";
import { isWithin, relativePath, sha256, writeAtomically } from "../files.js";
import { ATTESTATION_FILE, attestationText, type Statement } from "../gate/attestation.js";
import { fileDigest } from "../gate/contents.js";
import { emittedSources, outputPaths } from "../internals.js";
import { summaryPath } from "./places.js";

export type Predicate = Statement["predicate"] & { receipts: Receipt[] };

export class Attester {
  /** The digests of what this build has written. */
  private readonly written = new Map<string, string>();

  constructor(
    private readonly program: TS.Program,
    private readonly folder: string,
  ) {}

  withdraw(): void {
    fs.rmSync(path.join(this.folder, ATTESTATION_FILE), { force: true });
  }

  /** Call before each file is written, so that a build that is killed leaves no attestation either. */
  record(file: string, text: string, bom: boolean): void {
    if (this.written.size === 0) this.withdraw();
    this.written.set(path.resolve(file), sha256(bom ? `\uFEFF${text}` : text));
  }

  attest(predicate: Predicate, key?: KeyObject): void {
    const outputs = emittedSources(this.program).flatMap((source) => this.outputsOf(source, key !== undefined));
    const digests: Record<string, string> = {};
    for (const file of new Set([...outputs, ...this.written.keys()])) {
      const digest = this.written.get(file) ?? fileDigest(file);
      if (digest && isWithin(this.folder, file)) digests[relativePath(this.folder, file)] = digest;
    }
    writeAtomically(path.join(this.folder, ATTESTATION_FILE), attestationText(digests, predicate, key));
  }

  /** An incremental build keeps files from earlier ones. Anyone may have changed those, so none is signed unseen. */
  private outputsOf(source: TS.SourceFile, signing: boolean): string[] {
    const paths = [...Object.values(outputPaths(this.program, source)), summaryPath(this.program, source)];
    const outputs = paths.flatMap((file?: string) => (file ? [path.resolve(file)] : []));
    if (signing && !outputs.every((file) => this.written.has(file))) {
      this.program.emit(source, (file, text, bom) => {
        const content = bom ? `\uFEFF${text}` : text;
        if (fileDigest(file) !== sha256(content)) writeAtomically(file, content);
      });
    }
    return outputs;
  }
}
