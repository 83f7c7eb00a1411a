// The engine behind every host: resolve the options, lower, and prove each entry apart from the others.
import path from "node:path";
import type * as TS from "typescript";
import { isReferencedSource } from "../internals.js";
import type { Entry, Program } from "../ir/program.js";
import { type Problem, type Proof, type Proved, unproved, type Verdict, VERDICTS } from "../kernel/proof.js";
import { lowerProgram, type FoundEntry, type Lowered, type LowerOptions } from "../lower/index.js";
import { ConfigurationError, crashMessage, type Finding } from "../report/catalogue.js";
import { findingsOf } from "../report/findings.js";
import { z3 } from "../smt/z3.js";
import { proofCache } from "./cache.js";
import { duplicateNames } from "./duplicates.js";
import { collectorFromNow } from "./garbage.js";
import { globalsCache } from "./globals-cache.js";
import { withLoading } from "./loading.js";
import type { Options } from "./options.js";
import { progressOn } from "./progress.js";
import { prove } from "./prove.js";
import { Proofs } from "./proving/index.js";
import { resolveScope } from "./scope.js";
import { cacheFolder, openStore } from "./store.js";
import { checkAhead, typeErrorsIn } from "./type-errors.js";

export { warm } from "../smt/z3.js";

export interface Request {
  program: TS.Program;
  /** The tsconfig's folder. */
  root: string;
  options: Options;
  /** Only cached proofs that were stored under the same secret are believed. */
  cacheSecret?: Uint8Array;
  /** The caller will have every file type-checked anyway, and not only those that entries reach. */
  checksAll?: boolean;
  /** For a caller that reports them itself. */
  allowDuplicates?: boolean;
}

/**
 * For a caller that lowers a program itself, to prove entries of its own making. Nothing is cached, a crash is thrown,
 * and the caller answers for type errors and duplicate names.
 */
export interface LoweredRequest extends Omit<Analysis, "results"> {
  entries: FoundEntry[];
  strict: boolean;
  /** Whether to check too that what each entry reads is set by the time it can be called. */
  checksLoadOrder: boolean;
  /** Whether to work out what the guarantees leave free of each effect. */
  findsFree?: boolean;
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
  /** The proof, if the kernel gave one and under `strict` it is free of warnings. Only that gets a receipt. */
  accepted?: Proved;
}

/** Throws a `ConfigurationError` if the options do not fit the program. */
export function analyse(request: Request | LoweredRequest): Analysis {
  return "lowered" in request ? analyseLowered(request) : analyseProject(request);
}

export function worstVerdict(results: Result[]): Verdict {
  return VERDICTS.find((verdict) => results.some(({ proof }) => proof.verdict === verdict)) ?? "proved";
}

function analyseLowered(request: LoweredRequest): Analysis {
  const { program, scope, lowered, entries, strict, checksLoadOrder, findsFree } = request;
  const results = entries.map((found) => {
    const proof = prove(found.entry, lowered.program, z3(), { findsFree });
    return resultOf(found, checksLoadOrder ? withLoading(proof, found, lowered) : proof, [], strict);
  });
  return { program, scope, lowered, results };
}

function analyseProject(request: Request): Analysis {
  const { program, root, options, cacheSecret = new Uint8Array() } = request;
  const progress = progressOn(process.stderr);
  const scope = { ...resolveScope(program, root, options), hasDoor: true };
  const folder = cacheFolder(root);
  const store = folder ? openStore(folder, cacheSecret) : undefined;
  const globals = store && globalsCache(store, program.getCompilerOptions().configFilePath ?? root);
  const lowered = lowerProgram(program, scope, globals?.recall);
  const collect = collectorFromNow();
  const found = lowered.entries.filter(({ sourceFile }) => !isReferencedSource(program, sourceFile));
  const entries = found.map(({ entry }) => entry);
  const proofs = new Proofs(entries, lowered.program, store && proofCache(store, lowered.program));
  try {
    const duplicates = request.allowDuplicates ? [] : duplicateNames(lowered).map(({ message }) => message);
    if (duplicates.length > 0) throw new ConfigurationError("duplicate", duplicates.join(" "));
    const reached = [...entries, ...proofs.begin()];
    // It is about as large as the types that the checker is about to make.
    lowered.dropIndex();
    collect();
    // The checker works while the threads prove. What it checks must not depend on them, or on the cache.
    const files = new Set(reached.map(({ span }) => program.getSourceFile(path.resolve(root, span.file))));
    if (found.length > 0) checkAhead(program, (file) => request.checksAll || files.has(file));
    const results = found.map((each, done) => {
      const show = (): void => progress.show(done, found.length, each.entry.name);
      try {
        show();
        const proof = withLoading(proofs.of(each.entry, show), each, lowered);
        return resultOf(each, proof, typeErrorsOf(each, proof, request, lowered.program), options.strict);
      } catch (error) {
        return crashed(each, error);
      }
    });
    globals?.save();
    store?.trim();
    return { program, scope, lowered, results };
  } finally {
    progress.clear();
    proofs.end();
  }
}

function typeErrorsOf(found: FoundEntry, proof: Proof, { program, root }: Request, globals: Program): TS.Diagnostic[] {
  const { sourceFile, calls } = found;
  return typeErrorsIn(program, [
    ...calls.map((call) => ({ file: sourceFile, position: call.end - 1 })),
    ...proof.globals.flatMap((id) => {
      const { span } = globals.global(id);
      const file = program.getSourceFile(path.resolve(root, span.file));
      return file ? [{ file, position: span.start }] : [];
    }),
  ]);
}

const ILL_TYPED = "It, or code that it uses, has type errors. Fix those first.";

function resultOf(found: FoundEntry, proof: Proof, typeErrors: TS.Diagnostic[], strict: boolean): Result {
  const { entry } = found;
  const judged = typeErrors.length > 0 && proof.verdict === "proved" ? undecided(entry, ILL_TYPED, proof) : proof;
  const findings = findingsOf(entry, judged, strict);
  const isClean = findings.every(({ severity }) => severity !== "error");
  const accepted = judged.verdict === "proved" && isClean ? judged : undefined;
  return { ...found, proof: judged, typeErrors, findings, accepted };
}

function crashed(found: FoundEntry, error: unknown): Result {
  const { name, span } = found.entry;
  const message = crashMessage(name, error);
  const details = process.env.SURETY_DEBUG && error instanceof Error ? error.stack!.split("\n") : [];
  const finding: Finding = { kind: "crash", severity: "error", message, details, span, related: [] };
  return { ...found, proof: undecided(found.entry, message), typeErrors: [], findings: [finding] };
}

function undecided({ span }: Entry, message: string, proof?: Proof): Proof {
  const problem: Problem = { verdict: "unknown", message, span };
  const obligations = proof?.obligations.map((obligation) => ({ ...obligation, verdict: "unknown" as const })) ?? [];
  return { ...(proof ?? unproved(problem)), obligations, verdict: "unknown", problems: [problem] };
}
