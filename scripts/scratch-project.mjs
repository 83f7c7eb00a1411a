// Scratch projects that use this checkout as their ts-surety, for the demo and the tests.
import fs from "node:fs";
import path from "node:path";

export const ROOT = path.join(import.meta.dirname, "..");
export const TSPC = path.join(ROOT, "node_modules/ts-patch/bin/tspc.js");

export function link(target, location) {
  fs.mkdirSync(path.dirname(location), { recursive: true });
  fs.symlinkSync(target, location, "junction");
}

/** Gives `dir` the package and a compiler, without a download. */
export function linkToolchain(dir) {
  link(ROOT, path.join(dir, "node_modules/ts-surety"));
  for (const name of ["@types/node", "typescript", "ts-patch"]) {
    link(path.join(ROOT, "node_modules", name), path.join(dir, "node_modules", name));
  }
}

/** Copies an example's sources, leaving behind whatever running it in place has made. */
export function copyExample(name, dir) {
  const made = /^(node_modules|out|dist|generated|\.turbo|package-lock\.json|.*\.tsbuildinfo)$/;
  fs.cpSync(path.join(ROOT, "examples", name), dir, {
    recursive: true,
    filter: (file) => !made.test(path.basename(file)),
  });
}
