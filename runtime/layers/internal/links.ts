// Where a forbidden folder really is. A call's path has no link in it, but a contract's folder may, as `/etc` does on
// macOS: what it holds then has a second name, which no comparison of text would find.
import { readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** Whether `path` lies in one of `folders` on disk now. With `isTree`, also whether it holds one. */
export function reaches(root: string, path: string, folders: readonly string[], isTree: boolean): boolean {
  const base = destination(resolve(root));
  const place = join(base, path, sep);
  return folders
    .map((folder) => join(destination(join(base, folder)), sep))
    .some((folder) => place.startsWith(folder) || (isTree && folder.startsWith(place)));
}

/** The real path, or what it would be once the missing parts were made. */
function destination(path: string, links = 0): string {
  const real = unlessRefused(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = destination(dirname(path), links);
  const here = join(parent, basename(path));
  const target = links < MAX_LINKS && unlessRefused(() => readlinkSync(here));
  // Not `resolve`, which would take a `..` back over a link.
  return target ? destination(isAbsolute(target) ? target : parent + sep + target, links + 1) : here;
}

function unlessRefused(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
