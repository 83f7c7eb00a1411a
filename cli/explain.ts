import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type { Result } from "../transformer/engine/index.js";
import { explain, type Explanation } from "../transformer/explain/index.js";
import { realPath, shown } from "../transformer/files.js";
import { checkProjects, findConfig } from "../transformer/integrations/project.js";
import { ConfigurationError, printable } from "../transformer/report/catalogue.js";
import { PROJECT_OPTION, UsageError } from "./command.js";

export const usage = `Usage: surety explain FILE:ENTRY [-p PROJECT] [--smt]

Prints what one entry's verdict rests on: its IR, its trace, the certificate that the kernel accepted, and each
query as SMT-LIB. ENTRY is the name that surety check gives it, such as Billing.payOverdue.

  -p, --project  A tsconfig or its folder. Default: the nearest tsconfig.json
      --smt      Print only the queries, as one script. Another solver must answer unsat to each

Exit 0: the entry is proved. Exit 1: it is not. Exit 2: usage or configuration.`;

export function run(args: string[]): number {
  const options = { ...PROJECT_OPTION, smt: { type: "boolean", default: false } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [, file, name] = /^(.+):([^:]+)$/.exec(positionals.length === 1 ? positionals[0]! : "") ?? [];
  if (!file || !name) throw new UsageError("Name one entry, as FILE:ENTRY.");
  if (!fs.existsSync(file)) throw new UsageError(`There is no ${file}.`);
  const config = findConfig(values.project, path.resolve(path.dirname(file)));
  const names = new Set<string>();
  for (const { results, lowered } of checkProjects(config)) {
    const own = results.filter(({ sourceFile }) => realPath(sourceFile.fileName) === realPath(file));
    for (const { entry } of own) names.add(entry.name);
    const named = own.filter(({ entry }) => entry.name === name);
    for (const result of named) {
      const explanation = explain(result.entry, lowered.program);
      console.log((values.smt ? queryLines(explanation) : linesOf(result, explanation)).join("\n"));
    }
    if (named.length > 0) return named.every(({ proof }) => proof.verdict === "proved") ? 0 : 1;
  }
  const others = names.size > 0 ? `Its entries are ${[...names].join(", ")}.` : `It has none in ${shown(config)}.`;
  throw new ConfigurationError("setup", `${file} has no entry ${name}. ${others}`);
}

/** They hold no text of the program's: every name is a number. */
function queryLines({ certificate }: Explanation): string[] {
  return certificate.flatMap(({ queries }, i) => queries.flatMap((query) => [`; step ${i + 1}`, query, "(reset)"]));
}

function linesOf({ entry, proof, findings }: Result, explanation: Explanation): string[] {
  const { ir, trace, certificate } = explanation;
  const section = (title: string, lines: readonly string[]): string[] => [
    "",
    title,
    ...lines.map((line) => `  ${printable(line)}`),
  ];
  const steps = certificate.flatMap(({ statements }, i) => [`Step ${i + 1}`, ...statements.map((each) => `  ${each}`)]);
  const isEvident = proof.verdict === "proved" && steps.length === 0;
  return [
    printable(`${entry.name} is ${proof.verdict}`),
    ...findings.map(({ message }) => `  ${printable(message)}`),
    ...section("IR", ir),
    ...section("Trace", trace),
    ...section("Certificate", isEvident ? ["Empty: each way to break a claim simplifies to false."] : steps),
    ...section("Queries", []),
    ...queryLines(explanation),
  ];
}
