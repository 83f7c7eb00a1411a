import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { ATTESTATION_FILE, Refusal } from "../transformer/attest/attestation.js";
import { renderDiff } from "../transformer/attest/diff.js";
import { type Part, partsOf } from "../transformer/attest/parts.js";
import { UsageError } from "./command.js";

export const usage = `Usage: surety diff OLD NEW

Prints, as Markdown, the entries, guarantees, effects and assumptions that differ between two builds,
with those of the projects and packages that they rest on.
Each of OLD and NEW is an output folder, or the ${ATTESTATION_FILE} from one.`;

export function run(args: string[]): number {
  const { positionals } = parseArgs({ args, allowPositionals: true });
  if (positionals.length !== 2) throw new UsageError("Name two builds.");
  const [before, after] = positionals.map(partsOfBuild);
  process.stdout.write(renderDiff(before!, after!));
  return 0;
}

function partsOfBuild(build: string): Map<string, Part> {
  const isFolder = fs.statSync(build, { throwIfNoEntry: false })?.isDirectory();
  try {
    return partsOf(isFolder ? path.join(build, ATTESTATION_FILE) : build);
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(error.message) : error;
  }
}
