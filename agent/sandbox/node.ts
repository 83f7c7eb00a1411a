// The built-ins that Node runs for the guest, on the sandbox's thread. It gets copies, so no code and no object crosses.
import { Console } from "node:console";
import { Writable } from "node:stream";
import type { Callback } from "../../runtime/model.js";
import type { Reply } from "../protocol.js";
import { rowOf, type Row } from "./builtins.js";
import { RECORD_BYTES, weigh, weighTable } from "./memory.js";
import { likeness } from "./shown.js";
import { decode, encode } from "./wire.js";

export interface Hooks {
  log(text: string): void;
  fire(timer: number): void;
  /** Ends the run unless it has room for these bytes, for a moment or until it ends. */
  needs(bytes: number, isKept?: boolean): void;
}

/** Those that have members in the table. */
const OWNERS = "Math Date Number RegExp console performance crypto".split(" ");
const CLASSES = "String Number BigInt Date Buffer".split(" ").map((name) => `${name}.prototype`);

export class NodeBuiltins {
  /** What the guest must install. */
  readonly rows: (Row & { name: string })[];
  private readonly functions = new Map<string, { call: Callback; row?: Row & { by: "node" } }>();

  /** Each open group indents each line. */
  private groups = 0;

  constructor(
    private readonly hooks: Hooks,
    private readonly memoryBytes: number,
  ) {
    const write = (line: string, _encoding: string, done: () => void): void => (hooks.log(line.slice(0, -1)), done());
    const console = new Console({ stdout: new Writable({ write, decodeStrings: false }), colorMode: false });
    const find = (path: string[]): unknown =>
      path.reduce<unknown>((at, key) => (key === "console" ? console : Reflect.get(at as object, key)), globalThis);
    const members = [...OWNERS, ...CLASSES].flatMap((owner) =>
      namesOn(find(owner.split(".")) as object).map((key) => `${owner}.${key}`),
    );
    this.rows = [...Object.getOwnPropertyNames(globalThis), ...members].flatMap((name) => {
      const row = rowOf(name);
      return row?.by === "node" || row?.by === "nobody" ? { ...row, name } : [];
    });
    for (const row of this.rows) {
      if (row.by !== "node") continue;
      const path = row.name.split(".");
      const [own, owner] = [find(path) as Callback, path.length === 2 ? find(path.slice(0, 1)) : undefined];
      this.functions.set(row.name, { row, call: (self, ...args) => own.apply(owner ?? self, args) });
    }

    const timers = new Map<unknown, () => void>();
    const start = (id: number, ms?: number): void => {
      const fire = (): void => (timers.delete(id), hooks.fire(id));
      const [timeout, immediate] = ms === undefined ? [undefined, setImmediate(fire)] : [setTimeout(fire, ms)];
      timers.set(id, () => (clearTimeout(timeout), clearImmediate(immediate), timers.delete(id)));
    };
    this.functions
      .set("new Date", { call: (_self, ...parts) => +new Date(...(parts as [string])) })
      .set("start timer", { call: (_self, id, ms) => start(id as number, ms as number) })
      .set("stop timer", { call: (_self, id) => void timers.get(id)?.() });
  }

  /** Gives the result, and after it the operands if they may have changed. */
  call(name: string, encoded: unknown): Reply {
    try {
      const { call, row } = this.functions.get(name)!;
      const operands = decode(encoded, likeness) as unknown[];
      if (row && name !== "structuredClone") this.makeRoom(name, operands, row.keeps);
      return { value: encode([call(...operands), ...(row?.changes ? operands : [])]) };
    } catch (error) {
      return { error: encode(error) };
    }
  }

  /** A text that is made of the operands can be far larger than they are. */
  private makeRoom(name: string, operands: unknown[], isKept?: boolean): void {
    const bytes = RECORD_BYTES + weigh(operands, "tree", this.memoryBytes);
    this.hooks.needs(bytes, isKept);
    if (!name.startsWith("console.")) return;
    const printed = name === "console.table" ? weighTable(operands[1], this.memoryBytes) : bytes;
    this.hooks.needs(printed + this.groups * bytes);
    if (name.startsWith("console.group")) this.groups = Math.max(0, this.groups + (name.endsWith("End") ? -1 : 1));
  }
}

/** A singleton's methods are on its class. */
function namesOn(owner: object): string[] {
  const above = Object.hasOwn(owner, "constructor") ? {} : (Object.getPrototypeOf(owner) as object);
  const inherited = above === Object.prototype || above === Function.prototype ? {} : above;
  return [...new Set([owner, inherited].flatMap((each) => Object.getOwnPropertyNames(each)))];
}
