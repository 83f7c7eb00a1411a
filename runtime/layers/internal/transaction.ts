// The transaction that a statement belongs to, which follows the code as a run does.
import { AsyncLocalStorage } from "node:async_hooks";
import { SuretyError } from "../../index.js";
import type { Connection, Query } from "./connection.js";

export type Session = Pick<Connection, "query" | "transaction">;

const current = new AsyncLocalStorage<Session>();

export const openTransaction = (): Session | undefined => current.getStore();

/** Runs `work` so that its statements commit together, or not at all. Inside another transaction it is a savepoint. */
export function inTransaction<T>(outer: Session, work: () => Promise<T>): Promise<T> {
  return outer.transaction(async (query) => {
    const { session, end } = sessionOver(query);
    try {
      return await current.run(session, work);
    } finally {
      await end();
    }
  });
}

/**
 * Statements take turns on the one connection, each under a savepoint. Without one, a failure that the entry catches
 * would turn the commit into a silent rollback.
 */
function sessionOver(query: Query): { session: Session; end(): Promise<unknown> } {
  let queue: Promise<unknown> = Promise.resolve();
  let hasEnded = false;
  const step = async <T>(action: (query: Query) => Promise<T>): Promise<T> => {
    await query("savepoint step", []);
    try {
      return await action(query);
    } catch (error) {
      await query("rollback to savepoint step", []);
      throw error;
    } finally {
      await query("release savepoint step", []);
    }
  };
  const transaction = async <T>(action: (query: Query) => Promise<T>): Promise<T> => {
    if (hasEnded) throw new SuretyError("run-ended", "The transaction has ended. Await each statement inside it.");
    const result = queue.then(() => step(action));
    queue = result.catch(() => {});
    return await result;
  };
  return {
    session: { transaction, query: (text, values) => transaction((own) => own(text, values)) },
    end: () => ((hasEnded = true), queue),
  };
}
