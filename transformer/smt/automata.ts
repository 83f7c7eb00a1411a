// Regular languages over UTF-16 code units, decided by Brzozowski derivatives.
//
// Sound because each constructor and each derivative is an identity on languages, and a search that runs out of
// budget throws instead of answering.

export interface Re {
  readonly id: number;
  readonly op: "range" | "empty" | "concat" | "repeat" | "or" | "not" | "prefixes";
  readonly args: readonly Re[];
  /** The first and last unit of a range, or the least and most repeats. */
  readonly from: number;
  readonly to: number;
  /** The units at which its derivative may change. */
  readonly cuts: readonly number[];
  readonly derivatives: Map<number, Re>;
  nullable?: boolean;
  inhabited?: boolean;
}

export class TooManyStates extends Error {}

const MAX_STATES = 30_000;
const LAST_UNIT = 0xffff;
/** Witnesses are spelled with the first of these that fits. */
const READABLE = [..."abcxyz012ABC.-_@/ "].map((character) => character.charCodeAt(0));

/** The languages of one query. */
export class Languages {
  private readonly table = new Map<string, Re>();
  readonly none = this.make("or", []);
  readonly all = this.make("not", [this.none]);
  readonly empty = this.make("empty", []);
  readonly anyUnit = this.range(0, LAST_UNIT);

  private make(op: Re["op"], args: readonly Re[], from = 0, to = 0): Re {
    const key = `${op} ${from} ${to} ${args.map(({ id }) => id).join()}`;
    if (!this.table.has(key)) {
      if (this.table.size > MAX_STATES) throw new TooManyStates();
      const cuts = op === "range" ? [from, to + 1] : [...new Set(args.flatMap((arg) => arg.cuts))];
      this.table.set(key, { id: this.table.size, op, args, from, to, cuts, derivatives: new Map() });
    }
    return this.table.get(key)!;
  }

  range(from: number, to: number): Re {
    return this.make("range", [], from, to);
  }

  text(value: string): Re {
    return this.concat(value.split("").map((unit) => this.range(unit.charCodeAt(0), unit.charCodeAt(0))));
  }

  concat(parts: readonly Re[]): Re {
    const prepend = (rest: Re, first: Re): Re => {
      if (first === this.none || rest === this.none) return this.none;
      if (first === this.empty || rest === this.empty) return first === this.empty ? rest : first;
      return first === this.all && rest === this.all ? first : this.make("concat", [first, rest]);
    };
    return parts.reduceRight(prepend, this.empty);
  }

  repeat(body: Re, from: number, to: number): Re {
    if (to === 0) return this.empty;
    return body === this.anyUnit && from === 0 && to === Infinity ? this.all : this.make("repeat", [body], from, to);
  }

  or(parts: readonly Re[]): Re {
    const members = [...new Set(parts.flatMap((part) => (part.op === "or" ? part.args : [part])))];
    if (members.includes(this.all)) return this.all;
    return members.length === 1
      ? members[0]!
      : this.make(
          "or",
          members.sort((a, b) => a.id - b.id),
        );
  }

  not(re: Re): Re {
    return re.op === "not" ? re.args[0]! : this.make("not", [re]);
  }

  and(parts: readonly Re[]): Re {
    return this.not(this.or(parts.map((part) => this.not(part))));
  }

  prefixes(re: Re): Re {
    return re === this.all || re === this.none ? re : this.make("prefixes", [re]);
  }

  /** Every stretch of every word. */
  factors(re: Re): Re {
    return this.prefixes(this.or([...this.explore([re])].map(({ states }) => states[0]!)));
  }

  accepts(re: Re, word: string): boolean {
    return this.acceptsEmpty(word.split("").reduce((rest, unit) => this.after(rest, unit.charCodeAt(0)), re));
  }

  acceptsEmpty(re: Re): boolean {
    const [first] = re.args as [Re];
    const compute = (): boolean => {
      if (re.op === "concat") return re.args.every((arg) => this.acceptsEmpty(arg));
      if (re.op === "or") return re.args.some((arg) => this.acceptsEmpty(arg));
      if (re.op === "repeat") return re.from === 0 || this.acceptsEmpty(first);
      if (re.op === "prefixes") return this.isInhabited(first);
      return re.op === "not" ? !this.acceptsEmpty(first) : re.op === "empty";
    };
    return (re.nullable ??= compute());
  }

  /** What may follow `unit`. */
  after(re: Re, unit: number): Re {
    if (!re.derivatives.has(unit)) re.derivatives.set(unit, this.derive(re, unit));
    return re.derivatives.get(unit)!;
  }

  private derive(re: Re, unit: number): Re {
    const [first, rest] = re.args as [Re, Re];
    switch (re.op) {
      case "range":
        return re.from <= unit && unit <= re.to ? this.empty : this.none;
      case "empty":
        return this.none;
      case "concat":
        return this.or([
          this.concat([this.after(first, unit), rest]),
          this.acceptsEmpty(first) ? this.after(rest, unit) : this.none,
        ]);
      case "repeat":
        return this.concat([this.after(first, unit), this.repeat(first, Math.max(0, re.from - 1), re.to - 1)]);
      case "or":
        return this.or(re.args.map((arg) => this.after(arg, unit)));
      case "not":
        return this.not(this.after(first, unit));
      case "prefixes":
        return this.prefixes(this.after(first, unit));
    }
  }

  /** One unit from each stretch that none of the languages tells apart, the most readable first. */
  private alphabet(states: readonly Re[]): number[] {
    const cuts = [...new Set([0, ...states.flatMap((re) => re.cuts)])]
      .filter((cut) => cut <= LAST_UNIT)
      .sort((a, b) => a - b);
    const units = cuts.map((cut, i) => READABLE.find((unit) => cut <= unit && unit < (cuts[i + 1] ?? Infinity)) ?? cut);
    const rank = (unit: number): number =>
      READABLE.includes(unit) ? READABLE.indexOf(unit) : unit < 32 ? 2 ** 17 : unit + 100;
    return units.sort((a, b) => rank(a) - rank(b));
  }

  /** The shortest word that leads to each combination of derivatives, none of them empty, shortest first. */
  *explore(start: readonly Re[]): Generator<{ word: string; states: readonly Re[] }> {
    const alphabet = this.alphabet(start);
    const found = new Map([[start.map(({ id }) => id).join(), { word: "", states: start }]]);
    for (const step of found.values()) {
      if (found.size > MAX_STATES) throw new TooManyStates();
      yield step;
      for (const unit of alphabet) {
        const states = step.states.map((re) => this.after(re, unit));
        const key = states.map(({ id }) => id).join();
        if (!states.includes(this.none) && !found.has(key))
          found.set(key, { word: step.word + String.fromCharCode(unit), states });
      }
    }
  }

  shortest(re: Re): string | undefined {
    for (const { word, states } of this.explore([re])) if (this.acceptsEmpty(states[0]!)) return word;
    return undefined;
  }

  isInhabited(re: Re): boolean {
    return (re.inhabited ??= this.shortest(re) !== undefined);
  }

  /** The length of the longest word, if there is one. */
  longest(re: Re): number {
    const alphabet = this.alphabet([re]);
    const known = new Map<Re, number>();
    const from = (state: Re): number => {
      if (known.has(state)) return known.get(state)!;
      known.set(state, Infinity);
      let most = 0;
      for (const unit of alphabet) {
        const next = this.after(state, unit);
        if (most < Infinity && this.isInhabited(next)) most = Math.max(most, 1 + from(next));
      }
      known.set(state, most);
      return most;
    };
    return from(re);
  }

  ofLength(least: number, most = least): Re {
    return this.repeat(this.anyUnit, least, most);
  }
}
