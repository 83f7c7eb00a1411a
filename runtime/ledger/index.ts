// `ts-surety/ledger`: where `acrossRuns` keeps what has been used. Every copy of the runtime in a process shares it.
import { registry } from "../registry.js";
import { demandPlace, type Settings } from "./database.js";
import { DatabaseLedger } from "./ledger.js";

export type { Settings };

/**
 * Says where the ledger is. Call it at start-up, before the first reservation or after `close`. Until then, a call
 * that has a limit across runs is refused.
 *
 * @example
 * configure({ url: process.env.LEDGER_URL });
 */
export function configure(settings: Settings): void {
  if (registry.ledger?.isOpen)
    throw new Error("The ledger is already open. Configure it at start-up, or close it first.");
  demandPlace({ ...settings });
  registry.ledger = new DatabaseLedger(settings);
}

/** Call at shutdown. It waits for the reservations that are under way. */
export async function close(): Promise<void> {
  await registry.ledger?.close();
}
