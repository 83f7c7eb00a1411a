// The authority pass: can this entry act other than through effects? It follows what the entry mentions or is injected
// with, never evaluates, and never asks the solver, so a branch that the evaluator takes for dead is no excuse.
//
// Sound because all code that a run can get hold of is read whole, and each global, import and member of a built-in
// that it meets must be on the allowlist. What a module did as it loaded is its own affair, but not what it left.
import type { DataType } from "../../runtime/data-type.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Entry, Global, Program } from "../ir/program.js";
import { eachProperty } from "../ir/walk.js";
import { modelAt } from "../models/format.js";
import { LIBRARY } from "./allowlist.js";
import { Calls } from "./calls.js";
import { EFFECT, Reader } from "./reader.js";
import { Cell, Holder, settle, type Site, union } from "./things.js";

export class Authority extends Calls {
  readonly thrown = new Cell(this.data);
  /** At most one a line. */
  readonly obstacles = new Map<string, { construct: string; instead: string; span: Span }>();
  /** The door must check those of these that are taken on trust. */
  readonly globals = new Map<GlobalId, Cell>();
  private readonly setting = Object.assign(new Holder("collection"), { isSetting: true });

  constructor(
    private readonly program: Program,
    entry: Entry,
  ) {
    super();
    const site = { span: entry.span, inRun: true };
    // The function, and its `this`, were there before the run.
    const before = new Reader(this, { ...site, inRun: false });
    settle(() => {
      const self = entry.receiver ? before.value(entry.receiver) : new Cell();
      this.unwrap(site, this.call(site, before.value(entry.callee), self, this.argumentsOf(entry)), "await");
    });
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
    if (modelAt(span)) return new Cell(this.builtin(LIBRARY));
    if (inert) return trusted && !init ? new Cell(this.setting, this.data) : this.justData;
    if (init) return reader.value(init);
    const unknown = { kind: "unreadable", construct: `\`${name}\`, which may hold any code`, instead: "" } as const;
    const values = (place?.candidates ?? [unknown]).map((each) =>
      "value" in each
        ? reader.value(each.value)
        : "construct" in each
          ? new Cell({ ...each, kind: "ambient" })
          : this.justData,
    );
    return union(...values);
  }

  assign(site: Site, id: GlobalId, value: Cell): Cell {
    if (this.program.global(id).trusted) this.write(site, new Cell(this.setting), undefined, value);
    return value.pipe(this.global(id));
  }

  /** One object stands for every part of the arguments, and has each place in them under its name. */
  private argumentsOf({ params }: Entry): Cell {
    const part = new Holder("collection");
    const placesIn = (type: DataType): GlobalId[] =>
      type.kind === "union" ? type.of.flatMap(placesIn) : type.kind === "opaque" && type.global ? [type.global] : [];
    eachProperty(params, (node, key) => {
      if (key === "kind" && node.kind === "effect") part.loose.add(EFFECT);
      if (key !== "type") return;
      for (const global of placesIn(node.type as DataType))
        part.member(node.name as string).add({ kind: "field", global });
    });
    const whole = params.elements.flatMap(placesIn).map((id) => this.global(id));
    return union(new Cell(this.data, part).pipe(part.loose), ...whole);
  }
}
