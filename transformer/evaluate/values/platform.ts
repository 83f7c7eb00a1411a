// The two objects of the platform that could act unseen, and of which a little is followed all the same.
import { applyNamed, type Term } from "../../smt/term.js";
import { ABSENT, OBJECT_PROTOTYPE, STRING } from "./shapes.js";
import type { Ambient, ObjectShape, Shape } from "./types.js";

export const WRAP_IT =
  "It could act unseen: wrap what you need of it in an effect of a trusted layer, or use it outside the entry.";

const PROCESS: Ambient = { kind: "ambient", is: "process", construct: "`process`", instead: WRAP_IT };

export const ENVIRONMENT: Ambient = {
  kind: "ambient",
  is: "process.env",
  construct: "a use of `process.env` other than reading one variable",
  instead: "Read each variable by its name, or do this as the module loads.",
};

/** By the name that lowering gives them. */
export const PLATFORM_OBJECTS = new Map([
  ["process", PROCESS],
  ["node:process", PROCESS],
  ["node:process.env", ENVIRONMENT],
]);

/** What the environment is to a module that is loading. */
export const SETTING: Shape = [...ABSENT, ...STRING];
export const SETTINGS: ObjectShape = {
  kind: "record",
  origin: "the environment",
  declared: true,
  props: new Map(),
  more: SETTING,
  proto: OBJECT_PROTOTYPE,
};
export const settingsHandle = (): Term => applyNamed(SETTINGS.origin, "Int", [], { role: "handle" });
