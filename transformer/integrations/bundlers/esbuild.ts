import path from "node:path";
import type { UnpluginOptions } from "unplugin";
import type { Session } from "./session.js";

export function esbuildHooks(session: Session): UnpluginOptions["esbuild"] {
  return {
    setup(build) {
      const options = build.initialOptions;
      const root = (session.root = options.absWorkingDir ?? process.cwd());
      const out = options.outdir ?? (options.outfile && path.dirname(options.outfile));
      const folder = out && options.write !== false ? path.resolve(root, out) : undefined;
      options.metafile = true;

      build.onStart(() => {
        if (folder) session.withdraw(folder);
        const { errors, warnings } = session.prove();
        return { errors: errors.map((text) => ({ text })), warnings: warnings.map((text) => ({ text })) };
      });
      build.onEnd(async ({ errors, metafile }) => {
        if (!metafile || errors.length > 0) return undefined;
        const inputs = new Map(
          Object.entries(metafile.inputs).map(([file, input]) => [path.resolve(root, file), input]),
        );
        const misresolved = await session.misresolved((importer, specifier) => {
          const found = inputs.get(importer)?.imports.find(({ original }) => original === specifier);
          return found && !found.external ? path.resolve(root, found.path) : undefined;
        });
        const faults = [...misresolved, ...session.unseen([...inputs.keys()])];
        if (!folder || faults.length > 0) return { errors: faults.map((text) => ({ text })) };
        const paths = (files: object): string[] => Object.keys(files).map((file) => path.resolve(root, file));
        session.attest({ folder, files: paths(metafile.outputs), modules: [...inputs.keys()] });
        return undefined;
      });
    },
  };
}
