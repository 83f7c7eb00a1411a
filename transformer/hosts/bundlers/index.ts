// The plugins of ts-surety/esbuild, /rollup, /vite and /webpack.
import { createUnplugin } from "unplugin";
import { esbuildHooks } from "./esbuild.js";
import { rollupHooks } from "./rollup.js";
import { type PluginOptions, Session } from "./session.js";
import { viteHooks } from "./vite.js";
import { hookWebpack } from "./webpack.js";

export const { esbuild, rollup, vite, webpack } = createUnplugin<PluginOptions | undefined, false>((options) => {
  const session = new Session(options);
  return {
    name: "ts-surety",
    enforce: "pre",
    transformInclude: (id) => session.hasRead(id),
    transform: (code, id) => session.transform(id, code),
    esbuild: esbuildHooks(session),
    rollup: rollupHooks(session),
    vite: viteHooks(session),
    webpack: (compiler) => hookWebpack(session, compiler),
  };
});
