// A copy of the project with a change in its source, to show what the tests make of that.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const root = path.join(import.meta.dirname, "..");
const COPIED =
  `package.json tsconfig.json vitest.config.js README.md LICENSE action action.yml agent cli dist docs editor examples models runtime
  scripts test transformer`.split(/\s+/);

export class Variant {
  dir = fs.mkdtempSync(path.join(os.tmpdir(), "surety-variant-"));
  #originals = new Map();

  constructor() {
    process.on("exit", () => fs.rmSync(this.dir, { recursive: true }));
    const filter = (file) => !["node_modules", "typescript"].includes(path.basename(file));
    for (const name of COPIED) fs.cpSync(path.join(root, name), path.join(this.dir, name), { recursive: true, filter });
    fs.symlinkSync(path.join(root, "node_modules"), path.join(this.dir, "node_modules"));
  }

  /** Builds it with just these edits. Each `file` must hold the text `search` exactly once. */
  build(edits) {
    for (const [file, text] of this.#originals) fs.writeFileSync(file, text);
    for (const { file, search, replace } of edits) {
      const target = path.join(this.dir, file);
      const text = fs.readFileSync(target, "utf8");
      const pieces = text.split(search);
      if (pieces.length !== 2) throw new Error(`${file} holds ${JSON.stringify(search)} ${pieces.length - 1} times`);
      if (!this.#originals.has(target)) this.#originals.set(target, text);
      fs.writeFileSync(target, pieces.join(replace));
    }
    const { status, stderr } = this.node("scripts/build.mjs", "--no-types");
    if (status !== 0) throw new Error(`The copy does not build:\n${stderr}`);
    return this;
  }

  node(...args) {
    return spawnSync(process.execPath, args, { cwd: this.dir, encoding: "utf8", maxBuffer: 2 ** 28 });
  }
}
