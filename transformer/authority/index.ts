// The authority pass: can this entry act other than through effects? It follows what the entry mentions or is injected
// with, never evaluates, and never asks the solver, so a branch that the evaluator takes for dead is no excuse.
//
// Sound because all code that a run can get hold of is read whole, and each global, import and member of a built-in
// that it meets must be on the allowlist. What a module did as it loaded is its own affair, but not what it left.
import type { DataType, ObjectType, TupleType } from "../../runtime/data-type.js";
import { settle } from "../cells.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Entry, Global, Program } from "../ir/program.js";
import { LIMITS } from "../limit.js";
import { memoised } from "../memoised.js";
import { modelAt } from "../models/format.js";
import { FOLLOWS_PATHS, LIBRARY, PATH_FOLLOWER } from "./allowlist.js";
import { Calls } from "./calls.js";
import { EFFECT, Reader } from "./reader.js";
import { Cell, Holder, type Site, union } from "./things.js";

type Parts = Partial<Record<"element" | "rest" | "index" | "key" | "value", DataType>> &
  Partial<Pick<ObjectType, "properties"> & Pick<TupleType, "elements">>;

const TEST_IT = "It is no copy, so it could act. Read its fields, or test for its class with `instanceof`.";

export class Authority extends Calls {
  /** At most one a line. */
  readonly obstacles = new Map<string, { construct: string; instead: string; span: Span }>();
  /** The door must check those of these that are taken on trust. */
  readonly globals = new Map<GlobalId, Cell>();
  private readonly recursive = memoised((_id: number) => new Cell());
  private readonly setting = Object.assign(new Holder("collection"), { isSetting: true });

  constructor(
    private readonly program: Program,
    entry: Entry,
  ) {
    super();
    const site = { span: entry.span, inRun: true };
    // The function, and its `this`, were there before the run.
    const before = new Reader(this, { ...site, inRun: false });
    const call = (): void => {
      const self = entry.receiver ? before.value(entry.receiver) : new Cell();
      const given = (element: DataType = { kind: "unknown" }): Cell =>
        this.contents({ ...site, inRun: false }, this.ofType({ kind: "array", element }));
      const [listed, spread] = [entry.params.elements.map((each) => given(each)), given(entry.params.rest)];
      const code = [entry.callee, ...entry.guarantees.flatMap(({ expr, calls }) => (calls ? expr : []))];
      const callee = union(...code.map((each) => before.value(each)));
      this.unwrap(site, this.dispatch(callee, { site, self, listed, spread, result: new Cell() }), "await");
    };
    settle(call, { steps: LIMITS.authority }, "it reaches too much code to check for authority");
    for (const each of this.blind) this.refuse(each, "a method of what an effect may have thrown", TEST_IT);
  }

  refuse({ span, inRun }: Site, construct: string, instead: string): void {
    const line = `${span.file}:${span.line}`;
    if (inRun && !this.obstacles.has(line)) this.obstacles.set(line, { construct, instead, span });
  }

  global(id: GlobalId): Cell {
    const cell = this.globals.get(id) ?? new Cell();
    if (this.globals.has(id)) return cell;
    this.globals.set(id, cell);
    return this.mayHold(this.program.global(id)).pipe(cell);
  }

  private mayHold({ name, span, init, inert, place, trusted }: Global): Cell {
    const reader = new Reader(this, { span, inRun: false });
    const followsPaths = FOLLOWS_PATHS.test(`${modelAt(span)} ${init?.kind === "new" ? "module" : name}`);
    if (modelAt(span)) return new Cell(this.builtin(followsPaths ? PATH_FOLLOWER : LIBRARY));
    if (inert) return trusted && !init ? new Cell(this.setting, this.data) : this.justData;
    if (init) return reader.value(init);
    const unknown = { kind: "unreadable", construct: `\`${name}\`, which may hold any code`, instead: "" } as const;
    const values = (place?.candidates ?? [unknown]).map((each) => {
      if ("value" in each) return reader.value(each.value);
      return "construct" in each ? new Cell({ ...each, kind: "ambient" }) : this.justData;
    });
    return union(...values);
  }

  assign(site: Site, id: GlobalId, value: Cell): Cell {
    if (this.program.global(id).trusted) this.write(site, new Cell(this.setting), undefined, value);
    return value.pipe(this.global(id));
  }

  /** What a value of a declared type may be: plain data, or something that holds what is injected. */
  private readonly ofType = memoised((type: DataType): Cell => {
    if (type.kind === "effect") return new Cell(EFFECT);
    if (type.kind === "opaque" && type.global) return new Cell({ kind: "field", global: type.global });
    if (type.kind === "union") return union(...type.of.map(this.ofType));
    if (type.kind === "recursive") return this.ofType(type.body).pipe(this.recursive(type.id));
    if (type.kind === "back") return this.recursive(type.id);
    if (!["object", "array", "tuple", "set", "map"].includes(type.kind)) return this.justData;
    const [holder, parts] = [new Holder("collection"), type as Parts];
    for (const each of parts.properties ?? []) this.ofType(each.type).pipe(holder.member(each.name));
    for (const each of [parts.element, parts.rest, parts.index, parts.key, parts.value, ...(parts.elements ?? [])])
      if (each) this.ofType(each).pipe(holder.loose);
    return new Cell(this.data, holder);
  });
}
