import { SuretyError } from "../../runtime/index.js";
import { runUnproved, stub } from "../../runtime/testing/index.js";

/** "ok", or the code with which the runtime refused. */
export async function outcome(action, ...contracts) {
  try {
    await runUnproved(async () => action(), contracts);
    return "ok";
  } catch (error) {
    if (error instanceof SuretyError) return error.code;
    throw error;
  }
}

/** The same with no body run, for calls that name a host or a command which a test must not reach. */
export async function reading(target, result, action, ...contracts) {
  const body = stub(target, () => result);
  try {
    return await outcome(action, ...contracts);
  } finally {
    body.restore();
  }
}
