// Each read of a global, and when it was made, so that the engine can show that the global had been set by then.
import type { GlobalId, Span } from "../../ir/nodes.js";
import type { Read } from "../../ir/program.js";

export class GlobalReads {
  private readonly kept = new Map<string, Read>();
  private isIntoFunctions = false;
  private open: { during?: Span; reads: Map<string, Read> } = { reads: this.kept };

  note(named: GlobalId, at: Span): void {
    // In injected code, an id also names the holder.
    const id = named.split("\n")[0]!;
    const { during, reads } = this.open;
    reads.set(`${id} ${at.file}:${at.start} ${during?.file}:${during?.start}`, { id, at, ...(during && { during }) });
  }

  /** For a look at a property of a function, which code outside the program may have set. */
  noteInFunction(): void {
    this.isIntoFunctions = true;
  }

  /** Gives a value to what is at `during`. If that cannot be worked out, nothing rests on what it read. */
  during<T>(during: Span | undefined, evaluate: () => T | undefined): T | undefined {
    const outer = this.open;
    const { reads } = (this.open = { during, reads: new Map<string, Read>() });
    try {
      const value = evaluate();
      if (value !== undefined) for (const [key, read] of reads) this.kept.set(key, read);
      return value;
    } finally {
      this.open = outer;
    }
  }

  all(): Read[] {
    return [...this.kept.values()].map((read) => (this.isIntoFunctions ? { ...read, isIntoFunctions: true } : read));
  }
}
