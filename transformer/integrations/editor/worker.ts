// Proves for the editor, on a thread of its own, so that the server goes on answering.
import { caveatOf } from "../../report/contracts.js";
import path from "node:path";
import { parentPort } from "node:worker_threads";
import type * as TS from "typescript";
import { analyse, type Result } from "../../engine/index.js";
import { findPluginEntry, missingPlugin, parseOptions } from "../../engine/options.js";
import { failureDiagnostic, toDiagnostic } from "../../report/diagnostics.js";
import { oneLine } from "../../report/findings.js";
import { ts } from "../../typescript.js";
import { loadTypeScript } from "../load-typescript.js";
import { Programs } from "../programs.js";
import { readConfig } from "../project.js";
import type { Answer, Note, Place, Question } from "./protocol.js";

const programs = new Programs();

function answer({ config: file, unsaved }: Question): Answer {
  const root = path.dirname(file);
  loadTypeScript(root);
  try {
    const config = readConfig(file);
    const plugin = findPluginEntry(config.options.plugins);
    if (!plugin) throw missingPlugin(file);
    const program = programs.create(file, config, { texts: unsaved, prefersSources: true });
    const { results } = analyse({ program, root, options: parseOptions(plugin) });
    // The editor shows the type errors itself.
    const findings = results.flatMap((result) => (result.typeErrors.length > 0 ? [] : result.findings));
    return {
      notes: findings.map((finding) => noteOf(toDiagnostic(finding, { program, root, showsRelated: true }))),
      hovers: results.map((result) => {
        const { start, length } = result.entry.span;
        return { file: result.sourceFile.fileName, start, length, text: describe(result) };
      }),
    };
  } catch (error) {
    return { notes: [noteOf(failureDiagnostic(error))], hovers: [] };
  }
}

function noteOf(diagnostic: TS.Diagnostic): Note {
  const located = ({
    file,
    start = 0,
    length = 0,
    messageText,
  }: TS.DiagnosticRelatedInformation): Place & { message: string } => ({
    file: file?.fileName,
    start,
    length,
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
  });
  const { category, code, relatedInformation = [] } = diagnostic;
  const isError = category === ts.DiagnosticCategory.Error;
  return { ...located(diagnostic), isError, code, related: relatedInformation.map(located) };
}

/** A layer's words must not become links or markup. */
const plain = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>&~$]/g, "\\$&");

function describe({ proof }: Result): string {
  const claims = proof.obligations
    .filter(({ kind }) => kind !== "requires")
    .map(({ says, verdict, intentOnly, ...rest }) => {
      const status = (verdict === "proved" && caveatOf(rest)) || verdict;
      return `- ${plain(says)} (${status}${intentOnly.length > 0 ? ", intent only" : ""})`;
    });
  const effects = proof.effects.map(({ name }) => plain(name)).join(", ") || "none";
  const known = proof.problems.length > 0 ? "Effects found so far" : "Effects";
  return [`**ts-surety: ${proof.verdict}**`, claims.join("\n"), `${known}: ${effects}`].join("\n\n");
}

parentPort!.on("message", (question: Question) => parentPort!.postMessage(answer(question)));
