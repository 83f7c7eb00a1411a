// Contracts about where information goes: those of the bundled layer, and the lists that such a contract takes.
import fs from "node:fs";
import type * as TS from "typescript";
import { leastList } from "./search.js";

const SOURCE_LAYER = /(?<=\/dist\/runtime\/layers\/)(?:env|db|http)(?=\.d\.c?ts$)/;

/** The flows layer has no effects, so code that has no guarantee yet does not import it. */
export function flowsLayerFor(program: TS.Program): string[] {
  const layers = program.getSourceFiles().filter(({ fileName }) => SOURCE_LAYER.test(fileName));
  const beside = new Set(layers.map(({ fileName }) => fileName.replace(SOURCE_LAYER, "flows")));
  return [...beside].filter((file) => fs.existsSync(file) && !program.getSourceFile(file));
}

/** All of `secrets` that it can keep; and, if it takes a second list, the fewest of `places` that they may go to. */
export function strongestLists(
  secrets: string[],
  places: string[] | undefined,
  holds: (...lists: string[][]) => boolean,
): string[][] | undefined {
  const kept = secrets.filter((name) => (places ? holds([name], places) : holds([name])));
  if (kept.length === 0) return undefined;
  const lists = places ? [kept, leastList(places, (list) => holds(kept, list)) ?? []] : [kept];
  return holds(...lists) ? lists : undefined;
}
