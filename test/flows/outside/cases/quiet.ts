// What another run has logged is not this one's fault.
import { guaranteed } from "ts-surety";
import * as rules from "../trusted/rules.js";
import * as vault from "../trusted/vault.js";
import * as library from "./support/library.js";

// expect rejected
export const logsIt = guaranteed([rules.noSecretLogged()], async () => {
  library.note(await vault.read("stripe"));
});

// expect proved
export const logsSomethingElse = guaranteed([rules.noSecretLogged()], async (to: string) => {
  await vault.read("stripe");
  library.note(to);
});
