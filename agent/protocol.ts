// What passes between a host and its threads.
import type { Receipt } from "../runtime/receipt.js";
import type { HostOptions, Program, ProofResult, Rule } from "./types.js";

export interface Settings extends Pick<HostOptions, "project" | "trusted" | "setup"> {
  cwd: string;
  guarantees: string[];
  rules: Rule[];
}

export type Question = { kind: "describe" } | { kind: "examine"; program: Program; withRules: boolean };
export type Answer = { value: unknown } | { error: string; isConfiguration: boolean };

export interface Examination extends ProofResult {
  executable?: Executable;
  /** The rule that decides, if one does. */
  ruling?: { rule: Rule; receipt: Receipt };
  /** Why each approve rule whose guarantees hold does not decide. */
  passedOver?: string[];
}

/** All that a run needs, made from the very text that was proved. */
export interface Executable {
  receipt: Receipt;
  /** Of the other entries that the program can call, which the guest knows by their index. */
  nested: Receipt[];
  guest: GuestProgram;
  layers: Layers;
  /** The SHA-256 of each file that was read, by path. */
  pins: Record<string, string>;
}

/** The name under which a script imports `ts-surety`. */
export const API = "ts-surety";

export interface Script {
  code: string;
  /** By specifier, the name of another script. */
  imports: Record<string, string>;
}

export interface GuestProgram {
  /** CommonJS. */
  scripts: Record<string, Script>;
  main: string;
  entry: string;
}

export interface Layers {
  /** The URLs to import, in order. */
  roots: string[];
  /** ES modules by URL, for the files that Node cannot load as they are. */
  scripts: Record<string, Script>;
  /** The paths of all their files. */
  files: string[];
}

/** From the sandbox. Values are in the form of wire.ts. */
export type GuestMessage =
  | { type: "loaded" }
  | { type: "log"; text: string }
  /** `run` is the `id` under which a nested entry was entered. */
  | { type: "call"; id: number; run?: number; effect: string; args: unknown }
  /** `args` are those of each of the entry's contracts, if any is computed. */
  | { type: "enter"; id: number; run?: number; index: number; args: unknown }
  | { type: "leave"; id: number; threw: boolean }
  | { type: "returned"; value: unknown }
  | { type: "threw" | "lacks"; text: string };

/** How a call went. With neither field it is pending, and a `Settlement` follows. */
export interface Reply {
  value?: unknown;
  error?: unknown;
  /** The names of the error's class and of its ancestors. */
  classes?: string[];
}

export interface Settlement extends Reply {
  id: number;
}
