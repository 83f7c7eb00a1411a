// How the compiler marks code for the door: it emits `globalThis[MARK](code, label)`, which returns `code`.

export const MARK = "ts-surety.mark";

/** `globalThis[EVALUATING](module, starts)` stands at both ends of a layer, under a host that reloads modules. */
export const EVALUATING = "ts-surety.evaluating";

/** Each gives what only the marked code can see: a variable around it, or a `#private` field of `holder`. */
export type Readers = Record<string, (holder?: unknown) => unknown>;

export interface Label {
  /** For a `variable`, what is marked is a function that reads it. */
  kind: "class" | "function" | "constant" | "variable" | "undecorated" | "moment" | "kept" | "first";
  id: string;
  readers?: Readers;
  /** For a function: the name that it would have had without the call around it. */
  name?: string;
  /** For a method of an object literal, which is marked through the object. */
  method?: string;
  /** The members of a class, and `constructor` for itself, that standard decorators have had before the mark. */
  decorated?: string[];
  /** For a value that is kept: whether to watch plain data in it, that and its functions, every object, or a class's members. */
  reach?: "data" | "functions" | "instances" | "members";
}
