// State from outside the run: variables, fields, and the memory of code that is not read.
//
// Sound because whatever can be changed holds all that any entry of the program may have put there.
import { type DataType, UNKNOWN } from "../../runtime/data-type.js";
import type { GlobalId, Span } from "../ir/nodes.js";
import type { Candidate, Global, Program } from "../ir/program.js";
import { memoised } from "../memoised.js";
import { modelAt } from "../models/format.js";
import { Cell, type Foreign, type Obj, type Site, union } from "./cells.js";
import { Data } from "./data.js";
import { PURE, traitsOf } from "./libraries.js";
import { SCALAR, STRING, UNDEFINED } from "./objects.js";
import type { Question } from "./question.js";
import { Reader } from "./reader.js";
import { World } from "./world.js";

export abstract class State extends World {
  protected readonly loading: Site;
  private readonly cells = new Map<GlobalId, Cell>();
  private readonly variables = new Data(this, { isUnchecked: true });
  private readonly peers = memoised((_key: string) => new Cell());

  constructor(
    protected readonly program: Program,
    protected readonly question: Question,
    span: Span,
  ) {
    super();
    const cells = { pc: new Cell(), thrown: new Cell(), fails: new Cell() };
    this.loading = { span, ...cells, isCaught: false, isLoading: true };
  }

  lost({ span }: Pick<Site, "span">, why: string): Cell {
    const anything = new Cell(this.unknown());
    anything.mark({ span, says: `${why}, so it may hold the source` });
    return anything;
  }

  elsewhere(field: GlobalId): Cell {
    return this.peers(field);
  }

  enclosed(file: string, name: string): Cell {
    return this.peers(`${name} in ${file}`);
  }

  global(id: GlobalId): Cell {
    const cell = this.cells.get(id) ?? new Cell();
    if (this.cells.has(id)) return cell;
    this.cells.set(id, cell);
    return this.initially(this.program.global(id)).pipe(cell);
  }

  private initially(global: Global): Cell {
    const { id, name, span, init, inert, place, type, changedAt, perHolder } = global;
    const site = { ...this.loading, span };
    const reader = new Reader(this, site);
    const model = modelAt(span);
    if (model) return this.library(traitsOf(model, name));
    if (init) return reader.value(init);
    // A run may have made the object or the function that has it.
    const made =
      perHolder === "variable"
        ? this.enclosed(span.file, name)
        : this.stored(site, this.elsewhere(id), new Cell(), new Cell());
    if (inert) return union(made, this.fromEnvironment(span, `\`${name}\``, this.outside(changedAt ? UNKNOWN : type)));
    if (!place) return this.lost(site, `\`${name}\` is not followed`);
    if (!place.step) this.recall();
    return union(made, ...place.candidates.map((each) => this.injected(reader, global, each)));
  }

  private library(foreign: Foreign): Cell {
    if (!foreign.keepsNothing) this.recall();
    return new Cell(Object.assign(this.unknown(), { foreign }));
  }

  private injected(reader: Reader, { name, span }: Global, candidate: Candidate): Cell {
    if (candidate.kind === "unreadable") return this.lost({ span }, `\`${name}\` is not followed`);
    if (candidate.kind === "absent") return new Cell(UNDEFINED);
    if (["modelled", "library", "primitive"].includes(candidate.kind)) this.recall();
    if ("value" in candidate) return reader.value(candidate.value);
    return this.fromEnvironment(span, `\`${name}\``, new Cell(STRING, SCALAR, UNDEFINED));
  }

  /** What was made outside any run cannot hold an effect's result, but may hold a variable of the environment. */
  private fromEnvironment(span: Span, what: string, value: Cell): Cell {
    const isSource = this.question.source.some(({ matches }) => matches({ name: "env.readOptional", span }));
    const held = value.pipe(new Cell());
    if (isSource)
      held.mark({ span, says: `${what} is set in a way that is not followed, perhaps from the environment` });
    return held;
  }

  outside(type: DataType): Cell {
    this.recall();
    return this.variables.of(type);
  }

  assign({ span, pc }: Site, id: GlobalId, value: Cell): Cell {
    const step = { span, says: "it is kept where later runs can read it" };
    this.decide([pc], value.pipe(this.global(id), step), step);
    return value;
  }

  private readonly memoryOf = memoised((source: string): Obj => {
    const memory = this.unknown();
    this.recall();
    this.fromEnvironment(this.loading.span, source, new Cell()).taint(memory.loose);
    return Object.assign(memory, { foreign: { logs: true, memory } });
  });

  unread(source: string, isPure = false): Obj {
    return isPure ? Object.assign(this.unknown(), { foreign: PURE }) : this.memoryOf(source);
  }
}
