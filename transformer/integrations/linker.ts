// Proofs and attestations find packages as Node does, in node_modules.
import { findUp, installedPackage } from "../files.js";
import { ConfigurationError } from "../report/catalogue.js";

export function linkerProblem(root: string): string | undefined {
  if (!findUp(root, ".pnp.cjs") || installedPackage("ts-surety", root)) return undefined;
  const why = "Yarn's Plug'n'Play keeps packages in archives, where a proof cannot read or pin them.";
  return `${why} Run: yarn config set nodeLinker node-modules && yarn install`;
}

export function demandNodeModules(root: string): void {
  const problem = linkerProblem(root);
  if (problem) throw new ConfigurationError("setup", problem);
}
