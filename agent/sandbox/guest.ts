// Runs inside QuickJS, beside the program, and so is not trusted either: the host checks every message from here.
import { showDatum, toDatum } from "../../runtime/datum.js";
import { API, type GuestMessage, type GuestProgram, type Reply, type Settlement } from "../protocol.js";
import { decode, encode } from "./wire.js";

type Callback = (...args: unknown[]) => unknown;

let send: (message: GuestMessage) => Reply;
const waiting = new Map<number, (reply: Reply) => void>();
let lastId = 0;

function unwrap(reply: Reply): unknown {
  if ("error" in reply) throw decode(reply.error);
  return decode(reply.value);
}

function effect(name: string): Callback {
  const call = (...args: unknown[]): unknown => {
    const id = ++lastId;
    const reply = send({ type: "call", id, effect: name, args: encode(args) });
    if ("value" in reply || "error" in reply) return unwrap(reply);
    return new Promise<Reply>((resolve) => waiting.set(id, resolve)).then(unwrap);
  };
  return Object.assign(call, { effectName: name });
}

/** Stands for contracts and claims, which only the host evaluates. */
const inert: Callback = new Proxy(() => {}, { get: () => inert, apply: () => inert });

const api = {
  __esModule: true,
  ...Object.fromEntries(
    [
      "acrossRuns",
      "allOf",
      "calls",
      "contract",
      "logged",
      "returned",
      "onlyEffects",
      "policyFor",
      "results",
      "state",
      "unconstrained",
    ].map((name) => [name, inert]),
  ),
  effect,
  guaranteed: (_contracts: unknown, entry: Callback) => entry,
  guarantee: () => () => {},
  SuretyError: class extends Error {
    static override [Symbol.hasInstance](value: unknown): boolean {
      return value instanceof Error && value.name === "SuretyError";
    }
  },
};

function show(value: unknown): string {
  return typeof value === "string" || value instanceof Error ? String(value) : showDatum(toDatum(value));
}

function installGlobals(): void {
  const log = (...values: unknown[]): void => void send({ type: "log", text: values.map(show).join(" ") });
  Object.assign(globalThis, {
    console: Object.fromEntries(["log", "info", "warn", "error", "debug", "dir", "table"].map((name) => [name, log])),
    structuredClone: (value: unknown) => decode(encode(value)),
    queueMicrotask: (task: Callback) => void Promise.resolve().then(task),
    clearTimeout: (id: number) => void waiting.delete(id),
    setTimeout(task: Callback, ms?: number, ...args: unknown[]) {
      const id = ++lastId;
      waiting.set(id, () => task(...args));
      send({ type: "sleep", id, ms: Number(ms) });
      return id;
    },
  });
}

function loader(scripts: GuestProgram["scripts"]): (name: string) => Record<string, unknown> {
  const modules = new Map<string, { exports: Record<string, unknown> }>([[API, { exports: api }]]);
  return function load(name) {
    if (!modules.has(name)) {
      const { code, imports } = scripts[name]!;
      const module = { exports: {} };
      const require = (specifier: string): unknown => {
        if (Object.hasOwn(imports, specifier)) return load(imports[specifier]!);
        throw new Error(`${specifier} is not in the sandbox.`);
      };
      modules.set(name, module);
      new Function("exports", "require", "module", code)(module.exports, require, module);
    }
    return modules.get(name)!.exports;
  };
}

export async function start(toHost: (text: string) => string, programText: string): Promise<void> {
  const { scripts, main, entry } = JSON.parse(programText) as GuestProgram;
  send = (message) => JSON.parse(toHost(JSON.stringify(message))) as Reply;
  installGlobals();
  try {
    const run = loader(scripts)(main)[entry] as Callback;
    send({ type: "loaded" });
    send({ type: "returned", value: encode(await run()) });
  } catch (error) {
    send({ type: "threw", text: show(error) });
  }
}

export function settle(text: string): void {
  const settlement = JSON.parse(text) as Settlement;
  const resume = waiting.get(settlement.id);
  waiting.delete(settlement.id);
  resume?.(settlement);
}
