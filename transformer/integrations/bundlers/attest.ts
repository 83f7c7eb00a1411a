// The attestation of a bundle. A package inside it is covered by the bundle's digest; one left outside is pinned.
import fs from "node:fs";
import path from "node:path";
import type { Receipt } from "../../../runtime/receipt.js";
import { ATTESTATION_FILE, attestationText, type Dependency, readAttestation } from "../../attest/attestation.js";
import { fileDigest, follow } from "../../attest/contents.js";
import { dependenciesOf } from "../../emit/dependencies.js";
import { layersOf } from "../../emit/layers.js";
import type { Issued } from "../../emit/receipts.js";
import { logicOf } from "../../emit/stamps.js";
import { isWithin, realPath, relativePath, writeAtomically } from "../../files.js";
import type { Build } from "../build.js";

/** All paths are absolute. */
export interface Bundle {
  folder: string;
  files: string[];
  /** The files that went into it. */
  modules: string[];
  /** Other names by which it imports packages. */
  aliases?: string[];
}

export function attestBundle(builds: Build[], { folder, files, modules, aliases = [] }: Bundle): void {
  const codeOf = ({ route, folder: inside }: Dependency): string => path.join(follow(route, folder)!, inside);
  const isBundled = (dependency: Dependency): boolean => {
    const code = codeOf(dependency);
    return modules.some((file) => isWithin(code, file));
  };
  const all = builds.flatMap(({ analysis }) => dependenciesOf(analysis!, folder));
  const dependencies = [...new Map(all.map((each) => [codeOf(each), each])).values()];

  // A policy must not be met by an entry that is not deployed, nor miss one that is.
  const included = new Set(modules);
  const scripts = files.filter((file) => !file.endsWith(".map") && fileDigest(file));
  const texts = scripts.map((file) => fs.readFileSync(file, "utf8"));
  const isEmbedded = ({ sourceFile, receipt }: Issued): boolean =>
    included.has(realPath(sourceFile.fileName)) && texts.some((text) => text.includes(receipt.digests.code!));
  const own = builds.flatMap(({ issued }) => issued).filter(isEmbedded);
  const referenced = dependencies
    .filter((each) => "logic" in each.pin && isBundled(each))
    .map((each) => readAttestation(path.join(codeOf(each), ATTESTATION_FILE)).predicate);

  const withAliases = (dependency: Dependency): Dependency[] => {
    const same = aliases.filter((name) => follow([name], folder) === follow(dependency.route, folder));
    return [dependency, ...same.map((name) => ({ ...dependency, route: [name] }))];
  };

  const digests = files.flatMap((file) => {
    const digest = isWithin(folder, file) && fileDigest(file);
    return digest ? [[relativePath(folder, file), digest] as const] : [];
  });
  const predicate = {
    receipts: [...own.map(({ receipt }) => receipt), ...referenced.flatMap(({ receipts }) => receipts as Receipt[])],
    logic: logicOf([]),
    dependencies: dependencies.filter((each) => !isBundled(each)).flatMap(withAliases),
    layers: [...builds.map(({ analysis }) => layersOf(analysis!)), ...referenced.flatMap(({ layers }) => layers ?? [])],
  };
  // A bundler that writes to memory leaves nothing to attest.
  if (digests.length === 0) return;
  writeAtomically(
    path.join(folder, ATTESTATION_FILE),
    attestationText(Object.fromEntries(digests), predicate, builds[0]!.key),
  );
}
