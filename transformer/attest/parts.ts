// The entries of a build, and of all that it rests on, for a comparison. It vouches for nothing.
import fs from "node:fs";
import path from "node:path";
import { canonicalJson } from "../../runtime/datum.js";
import { attempt } from "../attempt.js";
import { ATTESTATION_FILE, readAttestation, type AttestedReceipt, type Statement } from "./attestation.js";
import { fileDigest, follow, isScript, nameOf } from "./contents.js";
import { embeddedReceipts } from "./embedded.js";
import { manifestOf } from "./packages.js";

/** A project or a package. */
export interface Part {
  /** Equal for equal scripts. */
  digest?: string;
  /** Absent if it is not there as it was at the build. */
  receipts?: AttestedReceipt[];
}

/** By name. The project itself has the empty one. */
export function partsOf(attestationFile: string): Map<string, Part> {
  const parts = new Map<string, Part>();
  const visit = (name: string, { subject, predicate }: Statement, folder: string): void => {
    const attested = new Set(predicate.receipts.map(canonicalJson));
    const scripts = subject
      .filter((file) => isScript(file.name))
      .map((file): Script => [file.name, file.digest.sha256]);
    const bundled = receiptsIn(folder, scripts)?.filter((receipt) => !attested.has(canonicalJson(receipt)));
    parts.set(name, { receipts: [...predicate.receipts, ...(bundled ?? [])] });

    for (const dependency of predicate.dependencies) {
      const { route, pin } = dependency;
      const next = nameOf(dependency);
      const home = follow(route, folder);
      if ([next, home && manifestOf(home).name].includes("ts-surety") || parts.get(next)?.receipts) continue;
      const output = home && path.join(home, dependency.folder);
      if ("scripts" in pin) {
        const receipts = output ? receiptsIn(output, Object.entries(pin.scripts)) : undefined;
        parts.set(next, { digest: canonicalJson(pin.scripts), receipts });
        continue;
      }
      const statement = output && attempt(() => readAttestation(path.join(output, ATTESTATION_FILE)));
      if (statement && statement.predicate.logic === pin.logic) visit(next, statement, output);
      else parts.set(next, {});
    }
  };
  visit("", readAttestation(attestationFile), fs.realpathSync(path.dirname(attestationFile)));
  return parts;
}

type Script = [name: string, digest: string];

function receiptsIn(folder: string, scripts: Script[]): AttestedReceipt[] | undefined {
  if (!scripts.every(([name, digest]) => fileDigest(path.join(folder, name)) === digest)) return undefined;
  return scripts.flatMap(([name]) => embeddedReceipts(path.join(folder, name)));
}
