import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { ATTESTATION_FILE, Refusal } from "../transformer/attest/attestation.js";
import { diffOf } from "../transformer/attest/diff.js";
import { type Part, partsOf } from "../transformer/attest/parts.js";
import { UsageError } from "./command.js";

export const usage = `Usage: surety diff OLD NEW [--only-tighter]

Prints, as Markdown, the entries, guarantees, effects and assumptions that differ between two builds,
with those of the projects and packages that they rest on. Each changed guarantee is marked as tighter, looser or neither.

Each of OLD and NEW is an output folder, or the ${ATTESTATION_FILE} from one.

  --only-tighter   Exit with 1 if a guarantee changes and is not tighter, an entry comes or goes, a trusted layer
                   changes, or an entry gains an effect, an assumption or a warning`;

export function run(args: string[]): number {
  const options = { "only-tighter": { type: "boolean" } } as const;
  const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length !== 2) throw new UsageError("Name two builds.");
  const [before, after] = positionals.map(partsOfBuild);
  const { text, isSafe } = diffOf(before!, after!);
  process.stdout.write(text);
  if (isSafe || !values["only-tighter"]) return 0;
  console.error("The new build is not only tighter than the old one.");
  return 1;
}

function partsOfBuild(build: string): Map<string, Part> {
  const isFolder = fs.statSync(build, { throwIfNoEntry: false })?.isDirectory();
  try {
    return partsOf(isFolder ? path.join(build, ATTESTATION_FILE) : build);
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(error.message) : error;
  }
}
