// An entry is ill-typed if the compiler rejects anything that its proof rests on. It then gets no receipt.
import type * as TS from "typescript";
import { isReferencedSource } from "../internals.js";
import { ts } from "../typescript.js";

/** A position that a proof read. */
interface Read {
  file: TS.SourceFile;
  position: number;
}

/** The errors in the files that were read, less those inside top-level code that was not. */
export function typeErrorsIn(program: TS.Program, reads: Read[]): TS.Diagnostic[] {
  return [...new Set(reads.map((read) => read.file))].flatMap((file): readonly TS.Diagnostic[] => {
    const syntactic = program.getSyntacticDiagnostics(file);
    if (syntactic.length > 0) return syntactic;
    return semanticErrors(program, file).filter(({ start = 0 }) => {
      const statement = file.statements.find((candidate) => holds(candidate, start));
      if (!statement || !isCode(statement)) return true;
      return reads.some((read) => read.file === file && holds(statement, read.position));
    });
  });
}

/** The program remembers what it finds, for whoever asks next. Under `--noCheck` that would be that nothing is wrong. */
export function checkAhead(program: TS.Program, isWanted: (file: TS.SourceFile) => boolean): void {
  if (program.getCompilerOptions().noCheck) return;
  for (const file of program.getSourceFiles())
    if (isWanted(file) && !isReferencedSource(program, file)) program.getSemanticDiagnostics(file);
}

/** Checks the file even under `--noCheck`. */
function semanticErrors(program: TS.Program, file: TS.SourceFile): readonly TS.Diagnostic[] {
  const options = program.getCompilerOptions();
  if (!options.noCheck) return program.getSemanticDiagnostics(file);
  options.noCheck = false;
  try {
    return program.getSemanticDiagnostics(file);
  } finally {
    options.noCheck = true;
  }
}

function holds(node: TS.Node, position: number): boolean {
  return node.pos <= position && position < node.end;
}

/** Imports and types are not code: a proof may rest on them without naming them. */
function isCode(statement: TS.Statement): boolean {
  return (
    ts.isVariableStatement(statement) ||
    ts.isFunctionDeclaration(statement) ||
    ts.isClassDeclaration(statement) ||
    ts.isExpressionStatement(statement)
  );
}
