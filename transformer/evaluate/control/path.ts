// The condition under which a point in the code is reached, as a tree that shares common beginnings.
import { and, not } from "../../smt/logic.js";
import { FALSE, type Term, TRUE } from "../../smt/term.js";

/** How deep a formula is taken apart, and how many of the paths that assume a literal are tried. */
const SEARCH_DEPTH = 4;
const SEARCH_WIDTH = 12;

export class Path {
  static readonly DEAD = new Path(undefined, FALSE);

  readonly term: Term;
  readonly depth: number;
  /** A skew-binary ancestor, so that any ancestor is found in logarithmic time. */
  private readonly jump: Path;
  /** For each literal, the paths of this tree that assume it. */
  private readonly assuming: Map<Term, Path[]>;

  constructor(
    readonly parent?: Path,
    readonly condition: Term = TRUE,
  ) {
    this.term = and(parent?.term ?? TRUE, condition);
    this.depth = parent ? parent.depth + 1 : 0;
    this.assuming = parent?.assuming ?? new Map<Term, Path[]>();
    const even = parent && parent.depth - parent.jump.depth === parent.jump.depth - parent.jump.jump.depth;
    this.jump = even ? parent.jump.jump : (parent ?? this);
    this.register(condition, SEARCH_DEPTH);
  }

  assume(condition: Term): Path {
    const open = this.simplify(condition);
    if (open === TRUE || this === Path.DEAD) return this;
    const path = open === FALSE ? Path.DEAD : new Path(this, open);
    return path.term === FALSE ? Path.DEAD : path;
  }

  /** An equivalent of `formula` on this path. */
  simplify(formula: Term, depth = SEARCH_DEPTH): Term {
    if (formula.op === "const") return formula;
    if (formula.op === "not") return not(this.simplify(formula.args[0]!, depth));
    if (this.assumes(formula)) return TRUE;
    if (this.assumes(not(formula))) return FALSE;
    if (formula.op !== "and" || depth === 0) return formula;
    const parts = formula.args.map((part) => this.simplify(part, depth - 1));
    return parts.every((part, i) => part === formula.args[i]) ? formula : and(...parts);
  }

  descendsFrom(other: Path): boolean {
    return other.depth <= this.depth && this.ancestorAt(other.depth) === other;
  }

  /** What this path assumes beyond an ancestor. */
  since(ancestor: Path): Term {
    if (this === Path.DEAD) return FALSE;
    return this.below(ancestor).reduce((term, path) => and(term, path.condition), TRUE);
  }

  /** The paths from just below an ancestor down to this one. */
  private below(ancestor: Path): Path[] {
    const paths: Path[] = this.depth > ancestor.depth ? [this] : [];
    while (paths.length > 0 && paths.at(-1)!.depth > ancestor.depth + 1) paths.push(paths.at(-1)!.parent!);
    return paths.reverse();
  }

  /** The path on which one of two exclusive paths is taken, and a test that holds on the first but not the second. */
  static join(a: Path, b: Path): { path: Path; test: Term } {
    let [left, right] = [a.ancestorAt(Math.min(a.depth, b.depth)), b.ancestorAt(Math.min(a.depth, b.depth))];
    let fork: Term | undefined;
    while (left !== right) {
      fork = left.condition === not(right.condition) ? left.condition : undefined;
      [left, right] = [left.parent!, right.parent!];
    }
    const [first, second] = [a.since(left), b.since(left)];
    const test = fork ?? (a.depth <= b.depth && a !== left ? first : not(second));
    const path = left.assume(not(and(not(first), not(second))));
    return { path, test };
  }

  private register(literal: Term, depth: number): void {
    if (literal.op === "const") return;
    if (!this.assuming.get(literal)?.push(this)) this.assuming.set(literal, [this]);
    if (literal.op === "and" && depth > 0) for (const part of literal.args) this.register(part, depth - 1);
  }

  private assumes(literal: Term): boolean {
    const paths = this.assuming.get(literal)?.slice(-SEARCH_WIDTH);
    return paths?.some((path) => this.descendsFrom(path)) ?? false;
  }

  private ancestorAt(depth: number): Path {
    if (this.depth <= depth) return this;
    return (this.jump.depth >= depth ? this.jump : this.parent!).ancestorAt(depth);
  }
}
