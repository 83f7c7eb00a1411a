// For application code.
export { guarantee, guaranteed } from "./entry.js";
export { onlyEffects } from "./claims/index.js";
export { unconstrained } from "./contract.js";
export { SuretyError, type SuretyErrorCode } from "./error.js";

// For trusted layers.
export { effect } from "./effect.js";
export { adopt, methods, scope } from "./adopt.js";
export { contract, policyFor } from "./contract.js";
export {
  acrossRuns,
  allOf,
  calls,
  results,
  state,
  type Calls,
  type Results,
  type State,
  type Total,
} from "./claims/index.js";
export { type FlowOptions, logged, returned, type Sink } from "./claims/index.js";
export { unknownIdentifier } from "./identifiers.js";

export type * from "./types.js";
