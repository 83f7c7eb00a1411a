/** Awaits the import of an optional peer dependency, and says how to install it if it is missing. */
export async function peer<T>(name: string, loading: Promise<T>): Promise<T> {
  try {
    return await loading;
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.endsWith("MODULE_NOT_FOUND")) throw cause;
    throw new Error(`This layer needs ${name}. Install it: npm install ${name}`, { cause });
  }
}
