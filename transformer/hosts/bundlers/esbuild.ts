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
      build.onEnd(({ errors, metafile }) => {
        if (!folder || !metafile || errors.length > 0) return;
        const paths = (files: object): string[] => Object.keys(files).map((file) => path.resolve(root, file));
        session.attest({ folder, files: paths(metafile.outputs), modules: paths(metafile.inputs) });
      });
    },
  };
}
