// The strings that a JavaScript pattern accepts, as regular languages over code units.
//
// Sound because, without backreferences, `test` only asks whether some path through the pattern matches: greed and
// captures do not matter. Each node is translated with what may precede it and with the language of the rest of the
// input, which is all that an assertion looks at. What that cannot decide always holds in `upper` and never in `lower`.
import { type AST, RegExpParser, RegExpSyntaxError } from "@eslint-community/regexpp";
import type { Languages } from "./automata.js";
import { between, Bounds, type Language, same } from "./regex-language.js";
import type { OneCharacter, Units } from "./regex-units.js";
import * as units from "./regex-units.js";

/** What may be just before a position: the start of the input, or one of these units. */
interface Before {
  start: boolean;
  units: Units;
}

const START: Before = { start: true, units: [] };

/** No search could count this far, so such a repeat is only known to be some number of rounds. */
const MAX_REPEATS = 1_000_000;
/** Parsing and translation recurse over groups. */
const MAX_PATTERN_LENGTH = 2_000;

const trees = new Map<string, AST.Pattern | undefined>();

/** A pattern's syntax tree. There is none if it is invalid, is too long, or has the `v` flag. */
export function parsePattern(pattern: string, flags: string): AST.Pattern | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || /[^dgimsuy]/.test(flags)) return undefined;
  const key = `${flags}/${pattern}`;
  if (!trees.has(key)) trees.set(key, parse(pattern, flags.includes("u")));
  return trees.get(key);
}

function parse(pattern: string, unicode: boolean): AST.Pattern | undefined {
  try {
    // Later editions have modifiers, which change the flags within a group.
    return new RegExpParser({ ecmaVersion: 2024 }).parsePattern(pattern, 0, pattern.length, { unicode });
  } catch (error) {
    if (error instanceof RegExpSyntaxError) return undefined;
    throw error;
  }
}

/** Bounds on `{ s | new RegExp(pattern, flags).test(s) }`, among `languages`. */
export function regexLanguage(languages: Languages, pattern: string, flags: string): Language {
  const re = new Bounds(languages);
  const root = parsePattern(pattern, flags);
  return root ? new Translation(re, flags).search(root) : re.unknown;
}

class Translation {
  constructor(
    private readonly re: Bounds,
    private readonly flags: string,
  ) {}

  /** A match may start anywhere. The places are split by what precedes them, so that a leading assertion is decided. */
  search(root: AST.Pattern): Language {
    const { re } = this;
    const from = (before: Before): Language => this.choice(root.alternatives, before, re.all);
    const atStart = from(START);
    if (this.flags.includes("y")) return atStart;

    const after = (last: Units): Language => from({ start: false, units: last });
    const skipTo = (last: Units): Language => {
      // Under `u` no match starts inside a surrogate pair. Only an empty one could seem to.
      const safe = this.flags.includes("u") && mayBeEmpty(root) ? units.without(last, units.LEADS) : last;
      return re.concat(re.all, between(re.oneOf(safe), re.oneOf(last)));
    };
    const word = this.wordUnits();
    const kinds = [units.LINE_ENDS, word, units.without(units.EVERY_UNIT, [...units.LINE_ENDS, ...word])];
    const later = after(units.EVERY_UNIT);
    if (!kinds.every((kind) => same(after(kind), later))) {
      return re.union([atStart, ...kinds.map((kind) => re.concat(skipTo(kind), after(kind)))]);
    }
    if (same(atStart, later) && !mayBeEmpty(root)) return re.concat(re.all, later);
    return re.union([atStart, re.concat(skipTo(units.EVERY_UNIT), later)]);
  }

  /** With `rest`, the input from here to its end. Without, just the text matched, whatever follows it. */
  private choice(alternatives: AST.Alternative[], before: Before, rest?: Language): Language {
    return this.re.union(alternatives.map(({ elements }) => this.sequence(elements, before, rest)));
  }

  private sequence(elements: AST.Element[], first: Before, rest?: Language): Language {
    const { re } = this;
    let before = first;
    const steps = elements.map((element) => {
      const step = { element, before };
      before = this.past(element, before);
      return step;
    });
    let parts = rest ? [rest] : [];
    for (const step of steps.reverse()) {
      if (rest && looksAhead(step.element)) parts = [this.element(step.element, step.before, re.concat(...parts))];
      else parts.unshift(this.element(step.element, step.before));
    }
    return re.concat(...parts);
  }

  private element(node: AST.Element, before: Before, rest?: Language): Language {
    switch (node.type) {
      case "Assertion":
        return this.assertion(node, before, rest);
      case "Group":
      case "CapturingGroup":
        return this.choice(node.alternatives, before, rest);
      case "Quantifier":
        return this.quantifier(node, before, rest);
      case "Backreference":
      case "ExpressionCharacterClass":
        return this.re.unknown;
      default:
        return this.character(node);
    }
  }

  private quantifier(node: AST.Quantifier, before: Before, rest?: Language): Language {
    const { re } = this;
    if (node.max === 1) {
      const once = this.element(node.element, before, rest);
      if (node.min === 1) return once;
      return rest ? re.union([rest, once]) : re.repeat(once, 0, 1);
    }
    const body = this.element(node.element, either([before, this.past(node.element, before)]));
    const repeated =
      repeats(node) > MAX_REPEATS
        ? between(re.none, re.repeat(body, 0, Infinity))
        : re.repeat(body, node.min, node.max);
    return re.concat(repeated, rest ?? re.empty);
  }

  private assertion(node: AST.Assertion, before: Before, rest?: Language): Language {
    const { re } = this;
    const allowed = this.allowedBy(node, before);
    if (rest) return re.both(allowed, rest);
    if (same(allowed, re.all)) return re.empty;
    return same(allowed, re.none) ? re.none : between(re.none, re.empty);
  }

  /** What the input from here to its end must be for the assertion to hold. */
  private allowedBy(node: AST.Assertion, before: Before): Language {
    const { re } = this;
    const lineEnds = this.flags.includes("m") ? units.LINE_ENDS : [];
    const onlyAfter = (last: Units): boolean => units.without(before.units, last).length === 0;
    switch (node.kind) {
      case "start":
        if (onlyAfter(lineEnds)) return re.all;
        return before.start || units.overlap(before.units, lineEnds) ? re.unknown : re.none;
      case "end":
        return re.union([re.empty, re.concat(re.oneOf(lineEnds), re.all)]);
      case "word": {
        const word = this.wordUnits();
        const wordNext = re.concat(re.oneOf(word), re.all);
        if (!units.overlap(before.units, word)) return node.negate ? re.not(wordNext) : wordNext;
        if (!before.start && onlyAfter(word)) return node.negate ? wordNext : re.not(wordNext);
        return re.unknown;
      }
      case "lookahead": {
        const ahead = this.choice(node.alternatives, before, re.all);
        return node.negate ? re.not(ahead) : ahead;
      }
      case "lookbehind":
        return re.unknown;
    }
  }

  private character(node: OneCharacter): Language {
    const { re } = this;
    if (node.type === "Character" && node.value > 0xffff && !this.flags.includes("i")) {
      return re.text(String.fromCodePoint(node.value));
    }
    const matched = units.matchedBy(node, this.flags);
    if (!matched.someWide) return re.oneOf(matched.units);
    const pair = re.concat(re.oneOf(units.LEADS), re.oneOf(units.TRAILS));
    const wide = between(matched.everyPair ? pair : re.none, re.union([pair, re.oneOf(units.SURROGATES)]));
    return re.union([re.oneOf(matched.units), wide]);
  }

  /** What may precede the position at which `node` ends. */
  private past(node: AST.Element, before: Before): Before {
    switch (node.type) {
      case "Assertion":
        return before;
      case "Group":
      case "CapturingGroup":
        return either(
          node.alternatives.map(({ elements }) => elements.reduce((last, next) => this.past(next, last), before)),
        );
      case "Quantifier": {
        // Further rounds end in the same units as the first, or are empty.
        const once = this.past(node.element, before);
        return node.min === 0 ? either([before, once]) : once;
      }
      case "Backreference":
      case "ExpressionCharacterClass":
        return { start: before.start, units: units.EVERY_UNIT };
      default: {
        const matched = units.matchedBy(node, this.flags);
        return { start: false, units: matched.someWide ? [...matched.units, ...units.SURROGATES] : matched.units };
      }
    }
  }

  private wordUnits(): Units {
    return units.matchedBySource("\\w", this.flags).units;
  }
}

function either(options: Before[]): Before {
  return { start: options.some(({ start }) => start), units: [...new Set(options.flatMap((option) => option.units))] };
}

function looksAhead(node: AST.Element): boolean {
  if (node.type === "Assertion") return node.kind !== "start";
  if (node.type === "Quantifier") return looksAhead(node.element);
  return "alternatives" in node && node.alternatives.some(({ elements }) => elements.some(looksAhead));
}

function mayBeEmpty(node: AST.Pattern | AST.Element): boolean {
  if (node.type === "Assertion" || node.type === "Backreference") return true;
  if (node.type === "Quantifier") return node.min === 0 || mayBeEmpty(node.element);
  return "alternatives" in node && node.alternatives.some(({ elements }) => elements.every(mayBeEmpty));
}

/** The product of the counts of this repeat and of those around it. */
function repeats(node: AST.Node | null): number {
  if (!node) return 1;
  const count = node.type === "Quantifier" ? Math.max(1, node.max === Infinity ? node.min : node.max) : 1;
  return count * repeats(node.parent);
}
