// For application code.
export { guarantee, guaranteed } from "./entry.js";
export { onlyEffects, unconstrained } from "./contract.js";
export { SuretyError, type SuretyErrorCode } from "./error.js";

// For trusted layers.
export { effect } from "./effect.js";
export { adopt, methods, scope } from "./adopt.js";
export { contract, policyFor } from "./contract.js";
export { allOf, calls, state } from "./claims.js";
export { unknownIdentifier } from "./identifiers.js";

export type * from "./types.js";
