// Prints the survey of a service, and writes its drafts.
import fs from "node:fs";
import path from "node:path";
import { type Options, TRANSFORM } from "../../transformer/engine/options.js";
import { createAtomically, relativePath, shown } from "../../transformer/files.js";
import type { Span } from "../../transformer/ir/nodes.js";
import { printable } from "../../transformer/report/catalogue.js";
import type { Survey } from "../../transformer/suggest/survey.js";

/** The first folder that is trusted already, or else the usual place for one. */
export function trustedFolder(root: string, { trusted }: Options): string {
  const folders = trusted.filter((item) => item.startsWith(".")).map((item) => path.resolve(root, item));
  const usual = path.join(root, fs.existsSync(path.join(root, "src")) ? "src/trusted" : "trusted");
  return folders.find((each) => fs.statSync(each).isDirectory()) ?? usual;
}

function pluginEntry(root: string, options: Options, { drafts, effectFree, pure }: Survey): string {
  const folders = drafts.map(({ file }) => path.dirname(file));
  const isListed = (folder: string): boolean => options.trusted.some((item) => path.resolve(root, item) === folder);
  const added = folders.filter((folder) => !isListed(folder)).map((folder) => `./${relativePath(root, folder)}`);
  const lists = {
    trusted: [...new Set([...options.trusted, ...added])],
    effectFree: [...options.effectFree, ...effectFree],
    pure: [...options.pure, ...pure],
    models: options.models,
  };
  const given = Object.entries(lists).filter(([, list]) => list.length > 0);
  const entry = {
    transform: TRANSFORM,
    transformProgram: true,
    ...Object.fromEntries(given),
    ...(options.strict && { strict: true }),
  };
  return `{\n${Object.entries(entry)
    .map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`)
    .join(",\n")}\n}`;
}

/** With `write`, each draft goes to its file, unless something is there. */
export function printSurvey(root: string, options: Options, survey: Survey, write: boolean): void {
  const say = (text = ""): void => console.log(text.split("\n").map(printable).join("\n"));
  const at = ({ file, line }: Span): string => `${shown(path.resolve(root, file))}:${line}`;
  for (const { name, span, reaches } of survey.functions)
    say(`${name} (${at(span)}) reaches ${reaches.join(", ") || "no package"}`);
  if (survey.advice.length === 0)
    return say("\nNo package stands in the way. `surety suggest FILE` proposes guarantees.");

  say("\nThese are guesses, and a proof believes what you accept of them:");
  for (const { source, text } of survey.advice) say(`- ${source}: ${text}`);
  say(`\nFor "compilerOptions"."plugins":\n${pluginEntry(root, options, survey)}`);
  for (const { name, file, text, places } of survey.drafts) {
    const use = `Use its \`${name}\` at ${places.map(at).join(", ")}.`;
    if (!write) say(`\n${shown(file)}, which --write creates. ${use}\n${text.trimEnd()}`);
    else if (createAtomically(file, text)) say(`\nWrote ${shown(file)}. ${use}`);
    else say(`\n${shown(file)} exists, and was left as it is.`);
  }
}
