// The console is the only transport that does not act.
import { unmodelled } from "ts-surety/model";
import { added, distrust, type Format } from "./format.js";

export class Console {
  declare format: Format | undefined;
  /** What the options put in the place of its own way of writing. */
  declare replacement: unknown;

  constructor(options?: { format?: Format; log?: unknown; logv?: unknown }) {
    this.format = options?.format;
    this.replacement = options?.log ?? options?.logv;
  }

  addedLater(state: typeof added): void {
    distrust([this.format, this.replacement]);
    this.format?.addedLater(state);
  }

  /** A transport tells its listeners of each line. */
  on(): unknown {
    added.mayAct = true;
    return unmodelled("a listener on a winston transport");
  }
  once(): unknown {
    return this.on();
  }
  addListener(): unknown {
    return this.on();
  }
}
