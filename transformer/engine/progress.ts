// One line on a terminal that says how far proving has come. A quick build, or a log, never sees it.
import { printable } from "../report/catalogue.js";

export interface Progress {
  /** `done` of `total` entries are judged, and `name` is next. The prover blocks, so only this call can redraw. */
  show(done: number, total: number, name: string): void;
  /** Leaves the terminal as it was. */
  clear(): void;
}

interface Terminal {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const QUIET_MS = 2000;
const ERASE_LINE = "\r\x1b[K";

export function progressOn(terminal: Terminal, now = (): number => performance.now()): Progress {
  const start = now();
  let shown = "";
  const draw = (line: string): void => {
    if (line !== shown) terminal.write(ERASE_LINE + (shown = line));
  };
  return {
    show(done, total, name) {
      const elapsed = now() - start;
      if (!terminal.isTTY || process.env.TERM === "dumb" || elapsed <= QUIET_MS) return;
      const line = `Proving ${done + 1} of ${total}, ${Math.floor(elapsed / 1000)} s: ${printable(name)}`;
      // A line that wraps cannot be erased.
      draw(line.slice(0, (terminal.columns || 80) - 1));
    },
    clear: () => draw(""),
  };
}
