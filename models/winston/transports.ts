// The console is the only transport that does not act.
import type { added, Format } from "./format.js";

export class Console {
  declare format: Format | undefined;

  constructor(options?: { format?: Format }) {
    this.format = options?.format;
  }

  addedLater(state: typeof added): void {
    this.format?.addedLater(state);
  }
}
