import path from "node:path";
import type { NormalizedOutputOptions, Plugin } from "rollup";
import type { Session } from "./session.js";

const folderOf = ({ dir, file }: NormalizedOutputOptions): string => path.resolve(dir ?? path.dirname(file!));

/** `failsAtStart` is false for a development server, which must outlive a failed proof. */
export function rollupHooks(session: Session, failsAtStart = (): boolean => true): Partial<Plugin> {
  // @rollup/plugin-typescript compiles from disk as it loads, so it would never see a source with receipts.
  let loadsCompiled = false;
  return {
    load: (id) => (loadsCompiled ? session.compile(id) : undefined),
    transform: (code, id) => (loadsCompiled ? undefined : session.transform(id, code)),
    buildStart(options) {
      loadsCompiled = options.plugins?.some(({ name, load }) => name === "typescript" && load) ?? false;
      const { errors, warnings, inputs } = session.prove();
      for (const warning of warnings) this.warn(warning);
      if (!failsAtStart()) return;
      for (const file of inputs) this.addWatchFile(file);
      if (errors.length > 0) this.error(errors.join("\n"));
    },
    async buildEnd(error) {
      if (error || !failsAtStart()) return;
      const errors = await session.misresolved(async (importer, specifier) => {
        const found = this.getModuleInfo(importer) && (await this.resolve(specifier, importer));
        return found && !found.external ? found.id : undefined;
      });
      if (errors.length > 0) this.error(errors.join("\n"));
    },
    // A receipt can change while its file does not.
    shouldTransformCachedModule: ({ id }) => session.isRewritten(id) || null,
    writeBundle: {
      order: "post",
      sequential: true,
      handler(options, bundle) {
        const folder = folderOf(options);
        const files = Object.keys(bundle).map((name) => path.join(folder, name));
        const modules = Object.values(bundle).flatMap((item) => (item.type === "chunk" ? item.moduleIds : []));
        session.attest({ folder, files, modules });
      },
    },
  };
}
