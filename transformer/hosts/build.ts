// What one compilation must report and emit. Whatever goes wrong here becomes a diagnostic, never a pass.
import type { KeyObject } from "node:crypto";
import path from "node:path";
import type * as TS from "typescript";
import { issueReceipts, type Issued } from "../emit/receipts.js";
import { analyse, type Analysis } from "../engine/index.js";
import { findPluginEntry, parseOptions } from "../engine/options.js";
import { cacheSecret, signingKey } from "../gate/keys.js";
import { ConfigurationError, crashMessage } from "../report/catalogue.js";
import { projectDiagnostic, toDiagnostic } from "../report/diagnostics.js";
import { ts } from "../typescript.js";

export interface Build {
  /** Absent if the set-up is wrong. */
  analysis?: Analysis;
  key?: KeyObject;
  issued: Issued[];
  errors: TS.Diagnostic[];
  warnings: TS.Diagnostic[];
}

export function planBuild(program: TS.Program, config: unknown, showsRelated: boolean): Build {
  const { configFilePath, plugins } = program.getCompilerOptions();
  const root = path.resolve(
    typeof configFilePath === "string" ? path.dirname(configFilePath) : program.getCurrentDirectory(),
  );
  try {
    const options = parseOptions(findPluginEntry(plugins) ?? config);
    const key = signingKey();
    const analysis = analyse({ program, root, options, cacheSecret: key && cacheSecret(key) });
    // What the prover made of ill-typed code would only distract from the type errors.
    const diagnostics = analysis.results.flatMap(({ typeErrors, findings }) =>
      typeErrors.length > 0
        ? typeErrors
        : findings.map((finding) => toDiagnostic(finding, { program, root, showsRelated })),
    );
    const isWarning = ({ category }: TS.Diagnostic): boolean => category === ts.DiagnosticCategory.Warning;
    const errors = diagnostics.filter((diagnostic) => !isWarning(diagnostic));
    return { analysis, key, issued: issueReceipts(analysis, key), errors, warnings: diagnostics.filter(isWarning) };
  } catch (error) {
    const diagnostic =
      error instanceof ConfigurationError
        ? projectDiagnostic(error.kind, error.message)
        : projectDiagnostic("crash", crashMessage("this project", error));
    return { issued: [], errors: [diagnostic], warnings: [] };
  }
}
