// The console is the only transport that does not act.
import { unmodelled } from "ts-surety/model";
import { added, type Format } from "./format.js";

export class Console {
  declare format: Format | undefined;

  constructor(options?: { format?: Format }) {
    this.format = options?.format;
  }

  addedLater(state: typeof added): void {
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
