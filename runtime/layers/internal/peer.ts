// The optional peer dependencies. Each import is in a `try` of its own, where a bundler lets it be missing.
import { resolve } from "node:path";
import { requireFrom } from "../../require-from.js";

export async function loadPg(): Promise<typeof import("pg")> {
  try {
    return await import("pg");
  } catch (error) {
    return besideProgram("pg", error);
  }
}

export async function loadNodemailer(): Promise<typeof import("nodemailer")> {
  try {
    return await import("nodemailer");
  } catch (error) {
    return besideProgram("nodemailer", error);
  }
}

/** No bundler is shown its name, since it reads its WebAssembly from beside its own scripts. */
export async function loadPglite(name = "@electric-sql/pglite"): Promise<typeof import("@electric-sql/pglite")> {
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (error) {
    return besideProgram(name, error);
  }
}

/** Jest has no `import()` unless Node is given a flag. */
const isMissing = (error: unknown): boolean =>
  /MODULE_NOT_FOUND$|^ERR_VM_DYNAMIC_IMPORT/.test(String((error as NodeJS.ErrnoException).code));

/** In a workspace, ts-surety may be hoisted above the package that has the peer. */
function besideProgram<T>(name: string, notFound: unknown): T {
  try {
    const [, script] = process.argv;
    if (!script || !isMissing(notFound)) throw notFound;
    const loaded = requireFrom(resolve(script))(name) as object;
    return { default: loaded, ...loaded } as T;
  } catch (cause) {
    if (!isMissing(cause)) throw cause;
    throw new Error(`ts-surety needs ${name}. Install it: npm install ${name}`, { cause });
  }
}
