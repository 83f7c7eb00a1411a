import { createRequire } from "node:module";
import { resolve } from "node:path";

const isMissing = (error: unknown): boolean =>
  (error as NodeJS.ErrnoException).code?.endsWith("MODULE_NOT_FOUND") ?? false;

/** Awaits the import of an optional peer dependency, and says how to install it if it is missing. */
export async function peer<T>(name: string, loading: Promise<T>): Promise<T> {
  try {
    return await loading.catch((error: unknown) =>
      isMissing(error) ? besideProgram<T>(name, error) : Promise.reject(error),
    );
  } catch (cause) {
    if (!isMissing(cause)) throw cause;
    throw new Error(`ts-surety needs ${name}. Install it: npm install ${name}`, { cause });
  }
}

/** In a workspace, ts-surety may be hoisted above the package that has the peer. */
function besideProgram<T>(name: string, notFound: unknown): T {
  const [, script] = process.argv;
  if (!script) throw notFound;
  const loaded = createRequire(resolve(script))(name) as object;
  return { default: loaded, ...loaded } as T;
}
