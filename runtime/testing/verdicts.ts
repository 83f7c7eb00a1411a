// `surety test` for a test runner. It runs the command, so that importing this loads neither TypeScript nor Z3.
import { execFile } from "node:child_process";
import path from "node:path";

/** One `// expect ...` comment, and how its entry fared. */
export interface VerdictCase {
  /** Relative to the tsconfig. */
  file: string;
  line: number;
  name: string;
  /** The comment, after `expect`. */
  expected: string;
  verdict?: string;
  /** Why the case does not pass. Absent if it does. */
  failure?: string;
}

/** What `surety test --json` prints. */
export interface VerdictReport {
  version: 1;
  cases: VerdictCase[];
  /** What fails the run as a whole: type errors, or there being no case. */
  errors: string[];
}

/**
 * The project's `// expect` cases, for `test.each`. Rejects if the project is misconfigured, has type errors or has
 * no case. `project` is a tsconfig or its folder; the default is the nearest tsconfig.json.
 */
export async function verdictCases(project?: string): Promise<VerdictCase[]> {
  const cli = path.join(import.meta.dirname, "../../cli.cjs");
  const args = [cli, "test", "--json", ...(project === undefined ? [] : [`--project=${project}`])];
  const output = await new Promise<string>((resolve, reject) => {
    execFile(process.execPath, args, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (stdout) resolve(stdout);
      else reject(new Error(stderr.trim() || error?.message));
    });
  });
  const { cases, errors } = JSON.parse(output) as VerdictReport;
  if (errors.length > 0) throw new Error(errors.join("\n"));
  return cases;
}

/** Rejects unless every `// expect` case of the project gets exactly its verdict. */
export async function assertVerdicts(project?: string): Promise<void> {
  const failed = (await verdictCases(project)).filter(({ failure }) => failure !== undefined);
  if (failed.length > 0) throw new Error(failed.map(describeCase).join("\n"));
}

export function describeCase({ file, line, name, expected, failure }: VerdictCase): string {
  return `${file}:${line} ${name}: ${failure === undefined ? expected : `expected ${expected}, but ${failure}`}`;
}
