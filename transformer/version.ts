import fs from "node:fs";
import path from "node:path";
import { findUp, readJson } from "./files.js";

/** Defined by the build script. */
declare const SOURCE_DIGEST: string | undefined;

/** The folder of this copy of the package. */
export const PACKAGE_ROOT = findUp(import.meta.dirname, "package.json")!;

export const VERSION = (readJson(path.join(PACKAGE_ROOT, "package.json")) as { version: string }).version;

/** Tells apart two builds of the prover under one version. Absent when running from source. */
export const BUILD_ID = typeof SOURCE_DIGEST === "string" ? SOURCE_DIGEST : undefined;

/** False in the package that a deployment installs, dist/runtime.tgz. */
export const hasProver = (): boolean => fs.existsSync(path.join(PACKAGE_ROOT, "dist/models"));
