// Loads the trusted layers into this process, and tells when a file is no longer what was proved.
import fs from "node:fs";
import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import { sha256 } from "../transformer/files.js";
import type { Executable } from "./protocol.js";

/** The digest that each file had when it was loaded. Node loads a module once, whichever host asks. */
const loaded = new Map<string, string>();

/** A file that differs from what was proved: on disk, or as this process has loaded it. */
export function changedFile({ pins }: Executable): string | undefined {
  return Object.entries(pins).find(([file, digest]) => {
    const onDisk = fs.existsSync(file) && sha256(fs.readFileSync(file));
    return onDisk !== digest || (loaded.get(file) ?? digest) !== digest;
  })?.[0];
}

export async function loadLayers({ layers, pins }: Executable): Promise<void> {
  if (layers.files.some((file) => !loaded.has(file))) {
    register(pathToFileURL(createRequire(import.meta.url).resolve("#layer-hooks")), { data: layers.scripts });
    for (const file of layers.files) loaded.set(file, pins[file]!);
  }
  for (const url of layers.roots) await import(url);
}
