// Programs for a host that stays alive: a file whose text has not changed is not parsed again.
import fs from "node:fs";
import path from "node:path";
import type * as TS from "typescript";
import { preferringSources } from "../internals.js";
import { ts } from "../typescript.js";

interface Reading {
  /** By file name, in place of what is on disk. */
  texts?: Map<string, string>;
  /** Reads referenced projects from their sources, as an editor does. */
  prefersSources?: boolean;
}

export class Programs {
  /** By tsconfig: the last program, and the options that its files were parsed under. */
  private readonly last = new Map<string, { program: TS.Program; options: string }>();

  create(file: string, config: TS.ParsedCommandLine, { texts, prefersSources }: Reading = {}): TS.Program {
    // A TypeScript that ts-patch has patched in place would otherwise run the plugin as well.
    const options = { ...config.options, plugins: undefined };
    const previous = this.last.get(file);
    const old = previous?.options === JSON.stringify(options) ? previous.program : undefined;
    const host = ts.createCompilerHost(options);
    const { readFile, getSourceFile } = host;
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
    host.readFile = (name) => texts?.get(name) ?? texts?.get(path.resolve(name)) ?? readFile(name);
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
      host: prefersSources ? preferringSources(host) : host,
    });
    this.last.set(file, { program, options: JSON.stringify(options) });
    return program;
  }
}

/** A tsconfig, and those that it extends. */
export function configFiles(file: string, { options }: TS.ParsedCommandLine): string[] {
  return [file, ...((options.configFile as TS.TsConfigSourceFile).extendedSourceFiles ?? [])];
}

/** The files of a program that are not installed. */
export function sourceFiles(program: TS.Program): string[] {
  const names = program.getSourceFiles().map(({ fileName }) => fileName);
  return names.filter((name) => !name.includes("/node_modules/")).map((name) => path.resolve(name));
}

/** Changes when any of the files does. */
export function modifiedTimes(files: string[]): string {
  return files.map((file) => fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs).join();
}
