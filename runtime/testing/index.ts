// `ts-surety/testing`. Nothing here can be reached from an entry, or used where signed receipts are required.
export { fake } from "./fake.js";
export { smokeTest, type SmokeArguments } from "./smoke.js";
export { recordCalls, stub, type Recording, type StubOptions } from "./stub.js";
export { runUnproved } from "./unproved.js";
export { assertVerdicts, verdictCases, type VerdictCase } from "./verdicts.js";
