/** Z3, behind SMT-LIB text. Synchronous, because compiler transformers are. */
export interface Solver {
  /** Forgets everything, so that what follows costs and answers the same whatever came before. */
  reset(): void;
  /**
   * Runs commands in the current context and returns what they print.
   * Throws `SolverStuck` if the watchdog had to end the worker, and `Error` on an `(error ...)` line or a crash.
   */
  run(script: string): string;
}

/** The solver ignored its effort limit and was stopped. The next command starts from a fresh context. */
export class SolverStuck extends Error {}
