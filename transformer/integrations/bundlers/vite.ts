import path from "node:path";
import type { Plugin, ViteDevServer } from "vite";
import { rollupHooks } from "./rollup.js";
import { SCRIPT, type Session } from "./session.js";

/** A build is Rollup's. A server, such as Vitest's, proves again when it is next asked for a file after a change. */
export function viteHooks(session: Session): Partial<Plugin> {
  let serves = false;
  let server: ViteDevServer | undefined;
  let isStale = false;
  return {
    ...(rollupHooks(session, () => !serves) as Partial<Plugin>),
    load: undefined,
    configResolved({ root, command, build }) {
      session.root = root;
      session.reloads = serves = command === "serve";
      if (!serves && build.write) session.withdraw(path.resolve(root, build.outDir));
    },
    configureServer(started) {
      server = started;
    },
    watchChange(id) {
      if (!server || !(SCRIPT.test(id) || id.endsWith(".json"))) return;
      isStale = true;
      // When only an import has changed, Vite keeps the importer's code, and with it the old receipt.
      for (const { moduleGraph } of Object.values(server.environments))
        for (const file of session.rewrittenFiles()) moduleGraph.onFileChange(file.replaceAll(path.sep, "/"));
    },
    transform(code, id) {
      if (!serves) return session.transform(id, code);
      if (!SCRIPT.test(id) || id.includes("/node_modules/")) return undefined;
      if (isStale || session.differs(id, code)) for (const warning of session.prove().warnings) this.warn(warning);
      isStale = false;
      const { errors, inputs } = session.outcome;
      if (session.isRewritten(id)) for (const file of inputs) if (file !== id) this.addWatchFile(file);
      if (errors.length > 0) this.error(errors.join("\n"));
      return session.transform(id, code);
    },
  };
}
