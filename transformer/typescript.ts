// The host's TypeScript. Syntax kinds and flags differ between releases, so every value must come
// from the instance that made the program. Types come from `import type * as TS from "typescript"`.
import type * as TS from "typescript";

export let ts: typeof TS;

export function useTypeScript(instance: typeof TS): void {
  ts = instance;
}
