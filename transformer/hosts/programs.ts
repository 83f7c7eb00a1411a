// Programs for a host that stays alive: a file whose text has not changed is not parsed again.
import type * as TS from "typescript";
import { preferringSources } from "../internals.js";
import { ts } from "../typescript.js";

export class Programs {
  /** By tsconfig: the last program, and the options that its files were parsed under. */
  private readonly last = new Map<string, { program: TS.Program; options: string }>();

  /** With `unsaved` texts, by file name, it also reads referenced projects from their sources, as an editor does. */
  create(file: string, config: TS.ParsedCommandLine, unsaved?: Map<string, string>): TS.Program {
    // A TypeScript that ts-patch has patched in place would otherwise run the plugin as well.
    const options = { ...config.options, plugins: undefined };
    const previous = this.last.get(file);
    const old = previous?.options === JSON.stringify(options) ? previous.program : undefined;
    const host = ts.createCompilerHost(options);
    const { readFile, getSourceFile } = host;
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
    host.readFile = (name) => unsaved?.get(name) ?? readFile(name);
    host.getSourceFile = (name, format, ...rest) => {
      const known = old?.getSourceFile(name);
      const sameFormat = typeof format !== "object" || format.impliedNodeFormat === known?.impliedNodeFormat;
      const isSame = known?.fileName === name && sameFormat && known.text === host.readFile(name);
      return isSame ? known : getSourceFile(name, format, ...rest);
    };
    const { fileNames: rootNames, projectReferences } = config;
    const program = ts.createProgram({
      rootNames,
      options,
      projectReferences,
      host: unsaved ? preferringSources(host) : host,
    });
    this.last.set(file, { program, options: JSON.stringify(options) });
    return program;
  }
}
