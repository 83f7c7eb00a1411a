// The variables that stand in an invariant for the numbers that a loop carries.
//
// Sound because each is tied to one loop and to a number that the trace says that loop carries, or that is
// defined from those.
import type { Carried, Loop } from "../evaluate/trace.js";
import { KEY, NAME } from "../evaluate/values/tables.js";
import type { Num } from "../evaluate/values/types.js";
import { offset } from "../smt/arithmetic.js";
import { type Substitution, substitution } from "../smt/substitute.js";
import { FALSE, type Term, variable, ZERO } from "../smt/term.js";
import { type Others, othersOf } from "./shares.js";

const MOMENTS = ["entry", "head", "back"] as const;
export type Moment = (typeof MOMENTS)[number];

export const mapNumber = ({ nan, real }: Num, f: Substitution): Num => ({ nan: f(nan), real: f(real) });

function variablesFor(number: Carried): Num {
  const reals = MOMENTS.map((moment) => number[moment].real);
  const sort = reals.every((real) => real.sort === "Int") ? "Int" : "Real";
  const [low, high] = [Math.min(...reals.map(({ low }) => low)), Math.max(...reals.map(({ high }) => high))];
  const isNumber = MOMENTS.every((moment) => number[moment].nan === FALSE);
  return { nan: isNumber ? FALSE : variable("nan", "Bool"), real: variable("carried", sort, low, high) };
}

export class Operands {
  private readonly loops = new Map<Carried, Loop>();
  private readonly variables = new Map<Carried, Num>();
  private readonly meanings = new Map<Term, { number: Carried; part: keyof Num }>();

  constructor(loops: ReadonlyMap<Loop, readonly Carried[]>) {
    for (const [loop, numbers] of loops) for (const number of numbers) this.loops.set(number, loop);
  }

  loopOf(number: Carried): Loop | undefined {
    return this.loops.get(number);
  }

  of(number: Carried): Num {
    if (!this.variables.has(number)) {
      const made = variablesFor(number);
      this.variables.set(number, made);
      for (const part of ["nan", "real"] as const) this.meanings.set(made[part], { number, part });
    }
    return this.variables.get(number)!;
  }

  meaningOf(term: Term): { number: Carried; part: keyof Num } | undefined {
    return term.op === "var" ? this.meanings.get(term) : undefined;
  }

  /** What a table holds at one key. A loop carries that too, if the key is the same in all its rounds. */
  atKey<T extends Carried>(number: T, key: Term, name: Term): T {
    const read = substitution([KEY, NAME], [key, name]);
    const [entry, head, back] = MOMENTS.map((moment) => mapNumber(number[moment], read));
    const [held, loop] = [{ ...number, entry, head, back }, this.loops.get(number)];
    const isFixed = key.sort === KEY.sort && name.sort === NAME.sort && key.free.length + name.free.length === 0;
    if (loop && isFixed) this.loops.set(held, loop);
    return held;
  }

  /** The other tasks' share of a measure, which the loops that have pauses carry too. */
  othersOf(...of: Parameters<typeof othersOf>): Others {
    const others = othersOf(...of);
    for (const [loop, number] of others.carried) this.loops.set(number, loop);
    return others;
  }

  /** An invariant as of one moment of a round. Nothing if it has an operand that the loop does not carry. */
  at(moment: Moment, loop: Loop, formula: Term): Term | undefined {
    const operands = formula.free.filter((free) => this.meanings.has(free));
    const meanings = operands.map((operand) => this.meanings.get(operand)!);
    if (meanings.some(({ number }) => this.loops.get(number) !== loop)) return undefined;
    const rounds = moment === "entry" ? ZERO : offset(loop.counter, moment === "back" ? 1 : 0);
    const values = meanings.map(({ number, part }) => number[moment][part]);
    return substitution([loop.counter, ...operands], [rounds, ...values])(formula);
  }
}
