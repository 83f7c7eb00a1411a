// This compiles, but no guarantee covers the call, so the runtime refuses it.
import { SuretyError } from "ts-surety";
import * as bank from "./trusted/bank.js";

try {
  await bank.transfer("stranger", 1000);
} catch (error) {
  if (!(error instanceof SuretyError)) throw error;
  console.log(`refused (${error.code}): ${error.message}`);
  process.exitCode = 1;
}
