// The strings that a JavaScript pattern accepts, as SMT-LIB regular expressions over code units.
//
// Sound because, without backreferences, `test` only asks whether some path through the pattern matches: greed and
// captures do not matter. Each node is translated with what may precede it and with the language of the rest of the
// input, which is all that an assertion looks at. What that cannot decide always holds in `upper` and never in `lower`.
import { type AST, RegExpParser, RegExpSyntaxError } from "@eslint-community/regexpp";
import type { Language } from "./regex-language.js";
import * as re from "./regex-language.js";
import type { OneCharacter, Units } from "./regex-units.js";
import * as units from "./regex-units.js";

/** What may be just before a position: the start of the input, or one of these units. */
interface Before {
  start: boolean;
  units: Units;
}

const START: Before = { start: true, units: [] };

/** Z3 multiplies the counts of nested repeats in 32 bits. */
const MAX_REPEATS = 1_000_000;
/** Parsing and translation recurse over groups. */
const MAX_PATTERN_LENGTH = 2_000;

/** Bounds on `{ s | new RegExp(pattern, flags).test(s) }`. An invalid pattern, or the `v` flag, gives no knowledge. */
export function regexLanguage(pattern: string, flags: string): Language {
  if (pattern.length > MAX_PATTERN_LENGTH || /[^dgimsuy]/.test(flags)) return re.UNKNOWN;
  try {
    // Later editions have modifiers, which change the flags within a group.
    const parser = new RegExpParser({ ecmaVersion: 2024 });
    const root = parser.parsePattern(pattern, 0, pattern.length, { unicode: flags.includes("u") });
    return new Translation(flags).search(root);
  } catch (error) {
    if (error instanceof RegExpSyntaxError) return re.UNKNOWN;
    throw error;
  }
}

class Translation {
  constructor(private readonly flags: string) {}

  /** A match may start anywhere. The places are split by what precedes them, so that a leading assertion is decided. */
  search(root: AST.Pattern): Language {
    const from = (before: Before): Language => this.choice(root.alternatives, before, re.ALL);
    const atStart = from(START);
    if (this.flags.includes("y")) return atStart;

    const after = (last: Units): Language => from({ start: false, units: last });
    const skipTo = (last: Units): Language => {
      // Under `u` no match starts inside a surrogate pair. Only an empty one could seem to.
      const safe = this.flags.includes("u") && mayBeEmpty(root) ? units.without(last, units.LEADS) : last;
      return re.concat(re.ALL, re.between(re.oneOf(safe), re.oneOf(last)));
    };
    const word = this.wordUnits();
    const kinds = [units.LINE_ENDS, word, units.without(units.EVERY_UNIT, [...units.LINE_ENDS, ...word])];
    const later = after(units.EVERY_UNIT);
    if (!kinds.every((kind) => re.same(after(kind), later))) {
      return re.union([atStart, ...kinds.map((kind) => re.concat(skipTo(kind), after(kind)))]);
    }
    if (re.same(atStart, later) && !mayBeEmpty(root)) return re.concat(re.ALL, later);
    return re.union([atStart, re.concat(skipTo(units.EVERY_UNIT), later)]);
  }

  /** With `rest`, the input from here to its end. Without, just the text matched, whatever follows it. */
  private choice(alternatives: AST.Alternative[], before: Before, rest?: Language): Language {
    return re.union(alternatives.map(({ elements }) => this.sequence(elements, before, rest)));
  }

  private sequence(elements: AST.Element[], first: Before, rest?: Language): Language {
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
        return re.UNKNOWN;
      default:
        return this.character(node);
    }
  }

  private quantifier(node: AST.Quantifier, before: Before, rest?: Language): Language {
    if (node.max === 1) {
      const once = this.element(node.element, before, rest);
      if (node.min === 1) return once;
      return rest ? re.union([rest, once]) : re.repeat(once, 0, 1);
    }
    const body = this.element(node.element, either([before, this.past(node.element, before)]));
    const repeated =
      repeats(node) > MAX_REPEATS
        ? re.between(re.NONE, re.repeat(body, 0, Infinity))
        : re.repeat(body, node.min, node.max);
    return re.concat(repeated, rest ?? re.EMPTY);
  }

  private assertion(node: AST.Assertion, before: Before, rest?: Language): Language {
    const allowed = this.allowedBy(node, before);
    if (rest) return re.both(allowed, rest);
    if (re.same(allowed, re.ALL)) return re.EMPTY;
    return re.same(allowed, re.NONE) ? re.NONE : re.between(re.NONE, re.EMPTY);
  }

  /** What the input from here to its end must be for the assertion to hold. */
  private allowedBy(node: AST.Assertion, before: Before): Language {
    const lineEnds = this.flags.includes("m") ? units.LINE_ENDS : [];
    const onlyAfter = (last: Units): boolean => units.without(before.units, last).length === 0;
    switch (node.kind) {
      case "start":
        if (onlyAfter(lineEnds)) return re.ALL;
        return before.start || units.overlap(before.units, lineEnds) ? re.UNKNOWN : re.NONE;
      case "end":
        return re.union([re.EMPTY, re.concat(re.oneOf(lineEnds), re.ALL)]);
      case "word": {
        const word = this.wordUnits();
        const wordNext = re.concat(re.oneOf(word), re.ALL);
        if (!units.overlap(before.units, word)) return node.negate ? re.not(wordNext) : wordNext;
        if (!before.start && onlyAfter(word)) return node.negate ? wordNext : re.not(wordNext);
        return re.UNKNOWN;
      }
      case "lookahead": {
        const ahead = this.choice(node.alternatives, before, re.ALL);
        return node.negate ? re.not(ahead) : ahead;
      }
      case "lookbehind":
        return re.UNKNOWN;
    }
  }

  private character(node: OneCharacter): Language {
    if (node.type === "Character" && node.value > 0xffff && !this.flags.includes("i")) {
      return re.text(String.fromCodePoint(node.value));
    }
    const matched = units.matchedBy(node, this.flags);
    if (!matched.someWide) return re.oneOf(matched.units);
    const pair = re.concat(re.oneOf(units.LEADS), re.oneOf(units.TRAILS));
    const wide = re.between(matched.everyPair ? pair : re.NONE, re.union([pair, re.oneOf(units.SURROGATES)]));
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
