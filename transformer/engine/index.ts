// The engine behind every host: resolve the options, lower, and prove each entry apart from the others.
import path from "node:path";
import type * as TS from "typescript";
import { isReferencedSource } from "../internals.js";
import type { Entry, Program } from "../ir/program.js";
import { lowerProgram, type FoundEntry, type Lowered, type LowerOptions } from "../lower/index.js";
import { prove } from "../prove/entry.js";
import type { Proof } from "../prove/proof.js";
import { ConfigurationError, crashMessage, type Finding } from "../report/catalogue.js";
import { findingsOf } from "../report/findings.js";
import type { Solver } from "../smt/solver.js";
import { z3 } from "../smt/z3.js";
import { proofCache, type ProofCache } from "./cache.js";
import { globalsCache } from "./globals-cache.js";
import { duplicateNames } from "./layers.js";
import type { Options } from "./options.js";
import { progressOn } from "./progress.js";
import { resolveScope } from "./scope.js";
import { cacheFolder, openStore } from "./store.js";
import { typeErrorsIn, type Read } from "./type-errors.js";

export interface Request {
  program: TS.Program;
  /** The tsconfig's folder. */
  root: string;
  options: Options;
  /** Only cached proofs that were stored under the same secret are believed. */
  cacheSecret?: Uint8Array;
  solver?: Solver;
  /** For a caller that reports them itself. */
  allowDuplicates?: boolean;
}

export interface Analysis {
  program: TS.Program;
  scope: LowerOptions;
  lowered: Lowered;
  results: Result[];
}

export interface Result extends FoundEntry {
  proof: Proof;
  /** The compiler's errors in what the proof read. With any, the verdict is not `proved`. */
  typeErrors: TS.Diagnostic[];
  findings: Finding[];
  /** Proved, and under `strict` free of warnings. Only such an entry gets a receipt. */
  accepted: boolean;
}

/** Throws a `ConfigurationError` if the options do not fit the program. */
export function analyse(request: Request): Analysis {
  const { program, root, options, cacheSecret = new Uint8Array(), solver = z3() } = request;
  const progress = progressOn(process.stderr);
  const scope = resolveScope(program, root, options);
  const folder = cacheFolder(root);
  const store = folder ? openStore(folder, cacheSecret) : undefined;
  const globals = store && globalsCache(store, program.getCompilerOptions().configFilePath ?? root);
  const lowered = lowerProgram(program, scope, globals?.recall);
  const duplicates = request.allowDuplicates ? [] : duplicateNames(lowered).map(({ message }) => message);
  if (duplicates.length > 0) throw new ConfigurationError("duplicate", duplicates.join(" "));
  const entries = lowered.entries.filter(({ sourceFile }) => !isReferencedSource(program, sourceFile));
  const cache = store && proofCache(store, lowered.program);

  const judge = (found: FoundEntry, onQuery: () => void): Result => {
    const { entry } = found;
    const proof = proveCached(entry, lowered.program, solver, cache, onQuery);
    const typeErrors = typeErrorsIn(program, readsOf(found, proof));
    const judged = typeErrors.length > 0 && proof.verdict === "proved" ? undecided(entry, ILL_TYPED, proof) : proof;
    const findings = findingsOf(entry, judged, options.strict);
    const accepted = judged.verdict === "proved" && findings.every(({ severity }) => severity !== "error");
    return { ...found, proof: judged, typeErrors, findings, accepted };
  };
  const readsOf = ({ sourceFile, calls }: FoundEntry, proof: Proof): Read[] => [
    ...calls.map((call) => ({ file: sourceFile, position: call.end - 1 })),
    ...proof.globals.flatMap((id) => {
      const { span } = lowered.program.global(id);
      const file = program.getSourceFile(path.resolve(root, span.file));
      return file ? [{ file, position: span.start }] : [];
    }),
  ];

  const results = entries.map((found, done) => {
    const show = (): void => progress.show(done, entries.length, found.entry.name);
    try {
      show();
      return judge(found, show);
    } catch (error) {
      return crashed(found, error);
    }
  });
  progress.clear();
  globals?.save();
  store?.trim();
  return { program, scope, lowered, results };
}

const ILL_TYPED = "It, or code that it uses, has type errors. Fix those first.";

function proveCached(
  entry: Entry,
  program: Program,
  solver: Solver,
  cache: ProofCache | undefined,
  onQuery: () => void,
): Proof {
  const cached = cache?.get(entry);
  if (cached) return cached;
  // A stuck or crashed solver says nothing lasting about the entry, so what follows from one is not kept.
  let unanswered = 0;
  const watched: Solver = {
    reset: () => solver.reset(),
    run(script) {
      onQuery();
      unanswered++;
      const output = solver.run(script);
      unanswered--;
      return output;
    },
  };
  const proof = prove(entry, program, watched);
  if (unanswered === 0) cache?.set(entry, proof);
  return proof;
}

function crashed(found: FoundEntry, error: unknown): Result {
  const { name, span } = found.entry;
  const message = crashMessage(name, error);
  const details = process.env.SURETY_DEBUG && error instanceof Error ? error.stack!.split("\n") : [];
  const finding: Finding = { kind: "crash", severity: "error", message, details, span, related: [] };
  return { ...found, proof: undecided(found.entry, message), typeErrors: [], findings: [finding], accepted: false };
}

function undecided({ span }: Entry, message: string, proof?: Proof): Proof {
  const none = { warnings: [], contracts: [], policies: [], effects: [], preflight: [], assumptions: [], globals: [] };
  const obligations = proof?.obligations.map((obligation) => ({ ...obligation, verdict: "unknown" as const })) ?? [];
  return { ...none, ...proof, obligations, verdict: "unknown", problems: [{ verdict: "unknown", message, span }] };
}
