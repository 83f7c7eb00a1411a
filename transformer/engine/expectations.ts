// Reads `// expect VERDICT [KIND] [CONTRACT][, warns KIND][, no warnings]` comments, and holds entries to them.
import type * as TS from "typescript";
import type { VerdictCase } from "../../runtime/testing/verdicts.js";
import { relativePath } from "../files.js";
import { isReferencedSource } from "../internals.js";
import { VERDICTS } from "../kernel/proof.js";
import { entryReport, type EntryReport, type ObligationReport } from "../report/json.js";
import { ts } from "../typescript.js";
import type { Analysis, Result } from "./index.js";

interface Expectation {
  verdict: string;
  kind?: string;
  contract?: string;
  warns: string[];
  silent: boolean;
}

const OUTCOMES: string[] = [...VERDICTS, "rejected"];
const REJECTED = ["refuted", "unknown", "unsupported"];
const KINDS = ["guarantee", "requires", "policy"];
const SYNTAX = `Write "// expect VERDICT [KIND] [CONTRACT][, warns KIND][, no warnings]", where VERDICT is one of ${OUTCOMES.join(", ")}.`;

export function verdictCases({ program, scope, results }: Analysis, base: string): VerdictCase[] {
  const files = program.getSourceFiles().filter((file) => {
    const isOwn =
      !file.isDeclarationFile && !program.isSourceFileFromExternalLibrary(file) && !isReferencedSource(program, file);
    return isOwn && /\/\/\s*expect\b/.test(file.text);
  });
  return files.flatMap((file) =>
    expectComments(file).flatMap(({ position, text }): VerdictCase[] => {
      const line = ts.getLineAndCharacterOfPosition(file, position).line + 1;
      const place = { file: relativePath(base, file.fileName), line, expected: text };
      const result = results.find((candidate) => candidate.sourceFile === file && isAbove(position, candidate));
      const expectation = parse(text);
      if (!result)
        return expectation ? [{ ...place, name: "(no entry)", failure: "the comment is not above an entry" }] : [];
      const entry = entryReport(result, scope.root, base);
      const crash = result.findings.find(({ kind }) => kind === "crash");
      const failure = expectation
        ? (crash?.message ?? shortfall(expectation, entry))
        : `the comment cannot be read. ${SYNTAX}`;
      return [{ ...place, name: entry.name, verdict: entry.verdict, failure }];
    }),
  );
}

/** Real comments only: the same text inside a string is not one. */
function expectComments(file: TS.SourceFile): { position: number; text: string }[] {
  const found = new Map<number, string>();
  const nodes: TS.Node[] = [file];
  for (const node of nodes) {
    nodes.push(...node.getChildren(file));
    const ranges = [ts.getTrailingCommentRanges(file.text, node.pos), ts.getLeadingCommentRanges(file.text, node.pos)];
    for (const { pos, end } of ranges.flatMap((some) => some ?? [])) {
      const text = /^\/\/\s*expect\b(.*)/.exec(file.text.slice(pos, end))?.[1];
      if (text !== undefined) found.set(pos, text.trim());
    }
  }
  return [...found].sort(([a], [b]) => a - b).map(([position, text]) => ({ position, text }));
}

/** Between the start of the entry's statement, member or property, and its name or first guarantee. */
function isAbove(position: number, { calls, entry }: Result): boolean {
  const holder = ts.findAncestor(
    calls[0],
    (node) => ts.isStatement(node) || ts.isClassElement(node) || ts.isPropertyAssignment(node),
  );
  return holder !== undefined && holder.pos <= position && position < Math.max(entry.span.start, calls[0]!.getStart());
}

function parse(text: string): Expectation | undefined {
  const [head = "", ...flags] = text.split(/\s*,\s*/);
  const [verdict = "", ...words] = head.split(/\s+/);
  const kind = KINDS.includes(words[0] ?? "") ? words.shift() : undefined;
  const contract = words.shift();
  const warns = flags.flatMap((flag) => /^warns (\w+)$/.exec(flag)?.[1] ?? []);
  const silent = flags.includes("no warnings");
  const canBlame = ["refuted", "unknown", "rejected"].includes(verdict);
  const isWhole = words.length === 0 && warns.length + Number(silent) === flags.length;
  const isValid = OUTCOMES.includes(verdict) && isWhole && (canBlame || !(kind ?? contract));
  return isValid ? { verdict, kind, contract, warns, silent } : undefined;
}

function shortfall(expected: Expectation, entry: EntryReport): string | undefined {
  if (entry.illTyped) return "it has type errors";
  if (!(expected.verdict === "rejected" ? REJECTED : [expected.verdict]).includes(entry.verdict)) {
    const cause = entry.diagnostics.find(({ kind }) => kind === entry.verdict);
    return `it is ${entry.verdict}${cause ? `. ${cause.message}` : ""}`;
  }
  const { contract } = expected;
  const kind = expected.kind ?? (expected.verdict === "refuted" && !contract ? "guarantee" : undefined);
  if (kind || contract) {
    // An unsupported entry was never judged, so none of its obligations is at fault.
    const failed = entry.obligations.filter(({ verdict }) => verdict === entry.verdict);
    if (
      !failed.some((obligation) => (!kind || obligation.kind === kind) && (!contract || isNamed(obligation, contract)))
    ) {
      const culprits = failed.map(({ text }) => text).join(", ");
      return `it is ${entry.verdict}, but not for ${contract ?? `a ${kind}`}${culprits && `. What fails is ${culprits}`}`;
    }
  }
  const warnings: string[] = entry.warnings.map((warning) => warning.kind);
  const missing = expected.warns.find((warning) => !warnings.includes(warning));
  if (missing) return `it has no ${missing} warning`;
  if (expected.silent && warnings.length > 0) return `it warns ${warnings.join(", ")}`;
  return undefined;
}

/** A contract goes by its registered name or by its name as written; a precondition, by its effect's. */
function isNamed({ kind, contract, text, effects }: ObligationReport, name: string): boolean {
  return kind === "requires" ? effects.includes(name) : contract === name || text.startsWith(`${name}(`);
}
