// The loader of `ts-surety/next`. It runs in processes of Next's choosing, and each proves the project for itself.
import fs from "node:fs";
import path from "node:path";
import type { LoaderContext } from "webpack";
import { attempt } from "../../attempt.js";
import { realPath, writeAtomically } from "../../files.js";
import { BuildFailure } from "../failure.js";
import { type PluginOptions, Session } from "./session.js";

export interface LoaderOptions extends PluginOptions {
  /** A file that every module depends on. It changes when a module that is unchanged may need other additions. */
  signal: string;
  /** Whether sources change while it runs. */
  isServing: boolean;
}

const sessions = new Map<string, Session>();

export default function load(this: LoaderContext<LoaderOptions>, code: string): void {
  const done = this.async();
  withAdditions(this, code).then((result) => done(null, result?.code ?? code, result?.map as never), done);
}

async function withAdditions(
  context: LoaderContext<LoaderOptions>,
  code: string,
): Promise<ReturnType<Session["transform"]>> {
  const { signal, isServing, project } = context.getOptions();
  const { resourcePath: file, rootContext: root } = context;
  const isNew = !sessions.has(root);
  if (isNew) sessions.set(root, Object.assign(new Session({ project }), { root, reloads: true }));
  const session = sessions.get(root)!;
  if (isNew || session.differs(file, code) || (isServing && session.isStale(file))) {
    const { warnings } = session.prove();
    if (isServing) announce(signal, session.rewrittenFiles().sort().join("\n"), warnings);
  }

  const { errors, inputs, sources } = session.outcome;
  // A server may take one module's new text before it has made the others again, so there each one fails.
  const fails = errors.length > 0 && (isServing || session.isRewritten(file) || sources.size === 0);
  const watched = isServing && (fails || session.isRewritten(file)) ? inputs : [];
  for (const input of [signal, ...watched]) context.addDependency(input);
  if (fails) throw new BuildFailure(errors);
  const resolve = context.getResolve({ dependencyType: "esm" });
  const misresolved = await session.misresolved((importer, specifier) =>
    importer === realPath(file)
      ? resolve(path.dirname(file), specifier).then(
          (found) => found || undefined,
          () => undefined,
        )
      : undefined,
  );
  if (misresolved.length > 0) throw new BuildFailure(misresolved);
  return session.transform(file, code);
}

function announce(signal: string, text: string, warnings: string[]): void {
  for (const warning of warnings) console.warn(warning);
  if (attempt(() => fs.readFileSync(signal, "utf8")) !== text) writeAtomically(signal, text);
}
