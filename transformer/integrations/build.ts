// What one compilation must report and emit. Whatever goes wrong here becomes a diagnostic, never a pass.
import type { KeyObject } from "node:crypto";
import path from "node:path";
import type * as TS from "typescript";
import { cacheSecret, signingKey } from "../attest/keys.js";
import { type Additions, additionsFor } from "../emit/additions.js";
import type { Predicate } from "../emit/attester.js";
import { dependenciesOf } from "../emit/dependencies.js";
import { layersOf } from "../emit/layers.js";
import { attestedFolder } from "../emit/places.js";
import { issueReceipts, type Issued } from "../emit/receipts.js";
import { logicOf, stampsOf } from "../emit/stamps.js";
import { summariser, type Summariser } from "../emit/summaries.js";
import { analyse, type Analysis, type Request } from "../engine/index.js";
import { findPluginEntry, parseOptions } from "../engine/options.js";
import { failureDiagnostic, toDiagnostic } from "../report/diagnostics.js";
import { ts } from "../typescript.js";
import { demandNodeModules } from "./linker.js";

export interface Build {
  /** Absent if nothing could be proved. */
  analysis?: Analysis;
  key?: KeyObject;
  issued: Issued[];
  additions: Additions;
  /** For the declaration file of each source. Empty if the project emits none. */
  stamps: Map<TS.SourceFile, string>;
  summaries?: Summariser;
  /** What to attest, if the build succeeds and has an output folder. */
  predicate?: Predicate;
  errors: TS.Diagnostic[];
  warnings: TS.Diagnostic[];
}

interface Driver extends Pick<Request, "checksAll"> {
  showsRelated: boolean;
}

export function planBuild(program: TS.Program, config: unknown, { showsRelated, checksAll }: Driver): Build {
  const { configFilePath, plugins } = program.getCompilerOptions();
  const root = path.resolve(
    typeof configFilePath === "string" ? path.dirname(configFilePath) : program.getCurrentDirectory(),
  );
  try {
    demandNodeModules(root);
    const options = parseOptions(findPluginEntry(plugins) ?? config);
    const key = signingKey();
    const analysis = analyse({ program, root, options, checksAll, cacheSecret: key && cacheSecret(key) });
    // What the prover made of ill-typed code would only distract from the type errors.
    const diagnostics = analysis.results.flatMap(({ typeErrors, findings }) =>
      typeErrors.length > 0
        ? typeErrors
        : findings.map((finding) => toDiagnostic(finding, { program, root, showsRelated })),
    );
    const isWarning = ({ category }: TS.Diagnostic): boolean => category === ts.DiagnosticCategory.Warning;
    const errors = diagnostics.filter((diagnostic) => !isWarning(diagnostic));
    return { ...planOutput(analysis, key), analysis, errors, warnings: diagnostics.filter(isWarning) };
  } catch (error) {
    return failedBuild(failureDiagnostic(error));
  }
}

export function failedBuild(error: TS.Diagnostic): Build {
  return { issued: [], additions: new Map(), stamps: new Map(), errors: [error], warnings: [] };
}

function planOutput(analysis: Analysis, key?: KeyObject): Omit<Build, "errors" | "warnings"> {
  const { program } = analysis;
  const options = program.getCompilerOptions();
  const issued = issueReceipts(analysis, key);
  const additions = additionsFor(analysis, issued);
  const summaries = summariser(analysis);
  const stamps = options.declaration || options.composite ? stampsOf(program, summaries.digest) : new Map();
  const folder = attestedFolder(options);
  if (!folder) return { key, issued, additions, stamps, summaries };
  const receipts = issued.map(({ receipt }) => receipt);
  const predicate = {
    receipts,
    logic: logicOf(stamps.values()),
    dependencies: dependenciesOf(analysis, folder),
    layers: [layersOf(analysis)],
  };
  return { key, issued, additions, stamps, summaries, predicate };
}
