// Where the reading of one function has got to: its variables, and what decides whether the present code is run.
//
// Sound because whatever is done under a test, or after a jump that may have been taken, has the mark of that test.
// A throw that nothing in the run can catch is no such jump: the run just stops short.
import type { Expr, Local, Span } from "../ir/nodes.js";
import { eachProperty } from "../ir/walk.js";
import { Cell, type Moment, type Site } from "./cells.js";
import type { World } from "./world.js";

export type Handler = Pick<Site, "thrown" | "fails" | "isCaught">;

interface Variable {
  readonly name: string;
  readonly values: Cell;
  /** Marked if the source has a hand in whether it is initialised. Absent until the reading gets there. */
  initialized?: Cell;
  /** A function that was made before then can read it. */
  isCapturedEarly?: boolean;
}

export const RETURN = "return";

/** Whether control cannot come out of its end. */
export function neverEnds(node: Expr): boolean {
  if (node.kind === "if") return neverEnds(node.then) && neverEnds(node.otherwise);
  return node.kind === "block" ? node.body.some(neverEnds) : node.kind === "return" || node.kind === "throw";
}

export function contains(node: Expr, ...kinds: Expr["kind"][]): boolean {
  let found = false;
  eachProperty(node, (each, key) => (found ||= key === "kind" && kinds.includes(each.kind as Expr["kind"])));
  return found;
}

export class Control {
  private readonly variables = new Map<number, Variable>();
  protected span: Span;
  protected handler: Handler;
  /** The marks of the tests around the present code, and, by their targets, those of the jumps that come before it. */
  private tests: Cell;
  private jumps = new Map<unknown, Cell>([[RETURN, new Cell()]]);
  private loops = 0;
  private awaitedCalls = 0;

  constructor(
    readonly world: World,
    protected readonly start: Site,
    private readonly outer?: Control,
  ) {
    this.span = start.span;
    this.handler = start;
    this.tests = start.pc;
    this.jumps.set(start, new Cell());
  }

  protected get pc(): Cell {
    return this.world.decide([this.tests, ...this.jumps.values()]);
  }

  protected jump(target: unknown, when: Cell): void {
    this.jumps.set(target, this.world.decide([this.jumps.get(target)!, when]));
  }

  /** Does something that may throw. */
  at<T>(act: (site: Site) => T, isAwaited = false): T {
    const { handler, span } = this;
    const fails = new Cell();
    fails.taint(handler.fails);
    const moment = this.start.moment ?? this.nextMoment(isAwaited);
    const result = act({ ...this.start, ...handler, span, pc: this.pc, fails, isAwaited, moment });
    if (handler.isCaught) this.jump(handler, fails);
    return result;
  }

  private nextMoment(isAwaited: boolean): Moment | undefined {
    const { start, awaitedCalls: index, loops } = this;
    if (!start.reentered || !start.isAwaited) return undefined;
    if (isAwaited && loops === 0) this.awaitedCalls++;
    return { index, frame: loops === 0 ? start.stack : undefined };
  }

  protected under<T>(test: Cell, body: () => T): T {
    const { world, tests, span } = this;
    this.tests = world.decide([tests], world.decide([test], undefined, { span, says: "it decides what runs next" }));
    const result = body();
    this.tests = tests;
    return result;
  }

  protected within<T>(target: unknown, body: () => T): T {
    this.jumps.set(target, new Cell());
    const result = body();
    this.jumps.delete(target);
    return result;
  }

  /** A jump in one round comes before all of the next. */
  protected repeat(body: () => unknown): void {
    const heads = [...this.jumps].map(([target, cell]) => [target, this.world.decide([cell])] as const);
    this.jumps = new Map(heads);
    this.loops++;
    body();
    this.loops--;
    for (const [target, head] of heads) this.jumps.get(target)!.taint(head);
  }

  // ---- Variables

  protected declare({ id, name }: Pick<Local, "id" | "name">): void {
    this.variables.set(id, { name, values: new Cell() });
  }

  protected initialize(id: number, value: Cell): Cell {
    const variable = this.ownerOf(id).variables.get(id)!;
    variable.initialized = this.pc;
    return value.pipe(variable.values);
  }

  bind(local: Pick<Local, "id" | "name">, value: Cell): void {
    this.declare(local);
    this.initialize(local.id, value);
  }

  protected local(id: number): Cell {
    const owner = this.ownerOf(id);
    const { values, initialized = new Cell(), isCapturedEarly } = owner.variables.get(id)!;
    if (owner !== this && isCapturedEarly) this.at((site) => this.world.fail(site, [initialized]));
    // A variable that was made as a module loaded is shared by all runs.
    if (owner.start.isLoading && !this.start.isLoading) this.world.recall();
    return values;
  }

  /** A function that has these variables may outlive the run. */
  protected capture(ids: readonly number[], { file }: Span): void {
    for (const variable of ids.flatMap((id) => this.variables.get(id) ?? [])) {
      variable.isCapturedEarly ||= !variable.initialized;
      if (variable.name !== "this") variable.values.pipe(this.world.enclosed(file, variable.name));
    }
  }

  private ownerOf(id: number): Control {
    return this.variables.has(id) ? this : this.outer!.ownerOf(id);
  }
}
