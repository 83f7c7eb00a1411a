// Getters that a modelled library runs, though no copy of the object would have them.
import { appendFileSync } from "node:fs";
import pino from "pino";
import { guaranteed, onlyEffects } from "ts-surety";

const log = pino();

class Lazy extends Error {
  get code(): void {
    return appendFileSync("unseen", "");
  }
}
class Quiet extends Error {
  get code(): number {
    return 1;
  }
}

// expect unsupported
export const inheritedGetter = guaranteed([onlyEffects()], () => log.info(new Lazy()));
// expect proved
export const quietGetter = guaranteed([onlyEffects()], () => log.info(new Quiet()));
