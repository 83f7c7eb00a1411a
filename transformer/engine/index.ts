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
import { BUILD_ID } from "../version.js";
import { cacheFolder, openCache, type ProofCache } from "./cache.js";
import { duplicateNames } from "./layers.js";
import type { Options } from "./options.js";
import { resolveScope } from "./scope.js";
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
  const scope = resolveScope(program, root, options);
  const lowered = lowerProgram(program, scope);
  const duplicates = request.allowDuplicates ? [] : duplicateNames(lowered).map(({ message }) => message);
  if (duplicates.length > 0) throw new ConfigurationError("duplicate", duplicates.join(" "));
  const entries = lowered.entries.filter(({ sourceFile }) => !isReferencedSource(program, sourceFile));
  const folder = BUILD_ID && entries.length > 0 ? cacheFolder(root) : undefined;
  const cache = folder ? openCache(folder, lowered.program, cacheSecret) : undefined;

  const judge = (found: FoundEntry): Result => {
    const { entry } = found;
    const proof = proveCached(entry, lowered.program, solver, cache);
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

  const results = entries.map((found) => {
    try {
      return judge(found);
    } catch (error) {
      return crashed(found, error);
    }
  });
  cache?.trim();
  return { program, scope, lowered, results };
}

const ILL_TYPED = "It, or code that it uses, has type errors. Fix those first.";

function proveCached(entry: Entry, program: Program, solver: Solver, cache: ProofCache | undefined): Proof {
  const cached = cache?.get(entry);
  if (cached) return cached;
  // A stuck or crashed solver says nothing lasting about the entry, so what follows from one is not kept.
  let unanswered = 0;
  const watched: Solver = {
    reset: () => solver.reset(),
    run(script) {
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
