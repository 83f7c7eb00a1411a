// The plugins of ts-surety/esbuild, /rollup, /rspack, /vite and /webpack.
import { createUnplugin } from "unplugin";
import type { Compiler } from "webpack";
import { esbuildHooks } from "./esbuild.js";
import { rollupHooks } from "./rollup.js";
import { type PluginOptions, Session } from "./session.js";
import { viteHooks } from "./vite.js";
import { hookWebpack } from "./webpack.js";

export const { esbuild, rollup, rspack, vite, webpack } = createUnplugin<PluginOptions | undefined, false>(
  (options, { framework }) => {
    const session = new Session(options);
    return {
      name: "ts-surety",
      enforce: "pre",
      transformInclude: (id) => session.concerns(id) || (framework === "rspack" && session.outcome.inputs.includes(id)),
      transform(code, id) {
        // esbuild takes files to watch only together with a file's contents.
        if (framework === "esbuild" && session.isRewritten(id))
          for (const file of session.outcome.inputs) this.addWatchFile(file);
        // Rspack asks no plugin whether a module must be built again, and an edit elsewhere can change its additions.
        const native = this.getNativeBuildContext?.();
        if (native?.framework === "rspack") native.loaderContext?.cacheable(false);
        return session.transform(id, code);
      },
      esbuild: esbuildHooks(session),
      rollup: rollupHooks(session),
      vite: viteHooks(session),
      webpack: (compiler) => hookWebpack(session, compiler),
      rspack: (compiler) => hookWebpack(session, compiler as unknown as Compiler),
    };
  },
);
