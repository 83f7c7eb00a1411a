import path from "node:path";
import type { Compiler, NormalModule } from "webpack";
import type { Session } from "./session.js";

const NAME = "ts-surety";

/** Rspack has the same hooks, but for `needBuild`. */
export function hookWebpack(session: Session, compiler: Compiler): void {
  const { WebpackError, NormalModule } = compiler.webpack;
  session.root = compiler.context;
  session.reloads = compiler.options.mode === "development";
  // An error thrown from a hook would end watch mode, so they go on the compilation.
  compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
    session.withdraw(compiler.outputPath);
    const { errors, warnings, inputs } = session.prove();
    compilation.errors.push(...errors.map((text) => new WebpackError(text)));
    compilation.warnings.push(...warnings.map((text) => new WebpackError(text)));
    compilation.fileDependencies.addAll(inputs);
    compilation.hooks.finishModules.tapPromise(NAME, async (modules) => {
      const byFile = new Map([...modules].map((module) => [(module as NormalModule).resource, module]));
      const misresolved = await session.misresolved((importer, specifier) => {
        const request = byFile
          .get(importer)
          ?.dependencies.find((each) => "request" in each && each.request === specifier);
        return request && (compilation.moduleGraph.getResolvedModule(request) as NormalModule | null)?.resource;
      });
      compilation.errors.push(...misresolved.map((text) => new WebpackError(text)));
    });
    // A receipt can change while its file does not.
    NormalModule.getCompilationHooks(compilation).needBuild?.tap(NAME, ({ resource }) =>
      session.isRewritten(resource) ? true : (undefined as never),
    );
  });
  compiler.hooks.afterEmit.tap(NAME, (compilation) => {
    if (compilation.errors.length > 0) return;
    const folder = compilation.getPath(compiler.outputPath);
    const files = compilation.getAssets().map(({ name }) => path.join(folder, name.replace(/[?#].*/, "")));
    const modules = [...compilation.modules]
      .flatMap((module) => (module as { modules?: unknown[] }).modules ?? [module])
      .flatMap((module) => (module as NormalModule).resource ?? []);
    session.attest({ folder, files, modules });
  });
}
