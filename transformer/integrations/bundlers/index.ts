// The plugins of ts-surety/esbuild, /rollup, /vite and /webpack.
import { createUnplugin } from "unplugin";
import { esbuildHooks } from "./esbuild.js";
import { rollupHooks } from "./rollup.js";
import { type PluginOptions, Session } from "./session.js";
import { viteHooks } from "./vite.js";
import { hookWebpack } from "./webpack.js";

export const { esbuild, rollup, vite, webpack } = createUnplugin<PluginOptions | undefined, false>(
  (options, { framework }) => {
    const session = new Session(options);
    return {
      name: "ts-surety",
      enforce: "pre",
      transformInclude: (id) => session.hasRead(id),
      transform(code, id) {
        // esbuild takes files to watch only together with a file's contents.
        if (framework === "esbuild" && session.isRewritten(id))
          for (const file of session.outcome.inputs) this.addWatchFile(file);
        return session.transform(id, code);
      },
      esbuild: esbuildHooks(session),
      rollup: rollupHooks(session),
      vite: viteHooks(session),
      webpack: (compiler) => hookWebpack(session, compiler),
    };
  },
);
