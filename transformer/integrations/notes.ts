// The .tsbuildinfo, by which a later build decides what it need not do. It must never vouch for work that failed, or
// that was cut short, so it is removed before any output changes, and written after all of it.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { attempt } from "../attempt.js";
import { intactIn, type Outputs } from "../emit/attester.js";
import { attestedFolder } from "../emit/places.js";
import { readJson } from "../files.js";
import { ts } from "../typescript.js";
import type { Build } from "./build.js";
import { hasSameInputs, type Inputs, inputsOf, readsPackages } from "./inputs.js";

interface Noted extends Inputs {
  outputs?: Outputs;
  /** `checkPending` is ours: it makes `tspc -b` run the plugin each time, since it would miss a package's change. */
  isForced: boolean;
}

/** A watcher goes by what it remembers, and may have no file. */
const remembered = new Map<string, Outputs>();

export class Notes {
  /** Even a build that keeps no notes outdates those of `-b`. */
  private readonly file: string | undefined;

  constructor(
    options: TS.CompilerOptions,
    private readonly build: Build,
  ) {
    this.file = ts.getTsBuildInfoEmitOutputFilePath({ ...options, tscBuild: true });
  }

  /** What the last build left in the output folder. */
  recall(): Outputs | undefined {
    if (!this.file) return undefined;
    return remembered.get(this.file) ?? attempt(() => (readJson(this.file!) as { surety: Noted }).surety.outputs);
  }

  remember(outputs: Outputs): void {
    if (this.file) remembered.set(this.file, outputs);
  }

  remove(): void {
    if (this.file) fs.rmSync(this.file, { force: true });
  }

  /** The compiler's text, with ours. Under some flags `-b` overlooks an error, so a failed proof leaves none. */
  text(buildInfo: string, outputs: Outputs | undefined, hasErrors: boolean): string {
    const { analysis, predicate, key, errors } = this.build;
    if (!analysis || errors.length > 0) return "";
    const theirs = JSON.parse(buildInfo) as { checkPending?: boolean };
    const isForced = !theirs.checkPending && readsPackages(analysis);
    const surety: Noted = { ...inputsOf(analysis, predicate?.dependencies ?? [], key), outputs, isForced };
    const flags = { ...(hasErrors && { errors: true }), ...(isForced && { checkPending: true }) };
    return JSON.stringify({ ...theirs, ...flags, surety });
  }
}

/** The notes as `surety build -b` should see them: none if an input or an output has changed, or `tsc` wrote them. */
export function currentNotes(text: string, options: TS.CompilerOptions): string | undefined {
  return attempt(() => {
    const notes = JSON.parse(text) as { surety: Noted };
    const { outputs, isForced, ...inputs } = notes.surety;
    const folder = attestedFolder(options);
    if (folder && intactIn(folder, outputs!).size < Object.keys(outputs!.digests).length) return undefined;
    if (!hasSameInputs(inputs, path.dirname(options.configFilePath as string))) return undefined;
    return isForced ? JSON.stringify({ ...notes, checkPending: undefined }) : text;
  });
}
