import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll } from "vitest";

const root = join(import.meta.dirname, "../..");

/** Bundles a module of transformer/smt into a folder that lasts for the test file, and from which Z3 resolves. */
export function bundle(name, options = {}) {
  const cache = join(root, "node_modules/.cache");
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "smt-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, `${name}.cjs`);
  const entryPoints = [join(root, `transformer/smt/${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", packages: "external", ...options });
  return outfile;
}
