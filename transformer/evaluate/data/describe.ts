// From values to shapes, and the formula that ties an unknown of that shape back to the value.
//
// Sound because a shape admits the value that it describes. An object that cannot be kept by its address is
// described by its contents, in a region where it may be any other; what cannot be described escapes.
import { within } from "../../smt/arithmetic.js";
import { all, and, constantLeaves, eq, forall, implies } from "../../smt/logic.js";
import { constant, FALSE, isConstant, type Term, TRUE, variable, ZERO } from "../../smt/term.js";
import { type Machine, REGIONS } from "../machine.js";
import { at, elementsOf, knownItems } from "../values/lists.js";
import { same as sameNumber } from "../values/numbers.js";
import { ANY_LIST, ANY_RECORD, exactly, instanceOf, join, partId } from "../values/shapes.js";
import { nameOf, ownProperty } from "../values/tables.js";
import type { Address, Alt, Closure, Container, Data, Key, ObjectShape, Part, Shape, Value } from "../values/types.js";
import { idOf, knownNumber, only } from "../values/value.js";
import { escape } from "./escape.js";
import { holdsCode, reach } from "./reach.js";
import { casesOf, view } from "./unknown.js";

const MAX_DEPTH = 6;
const MAX_TWIN_DEPTH = 3;
const MAX_TUPLE = 4;
const ESCAPED: Shape = [{ kind: "any", region: REGIONS.escaped }];
const sharedAs = (...shapes: ObjectShape[]): Shape =>
  shapes.map((shape) => ({ kind: "object", shape, region: REGIONS.shared }));
const SHARED = sharedAs(ANY_RECORD, ANY_LIST, instanceOf(""));

/** What becomes of the objects and regions whose addresses will mean nothing where the shape is used. */
export interface Abstraction {
  forgets(address: Address): boolean;
  /** The region that they move to. Without one they can still be reached by address, so they are only shared. */
  readonly home?: Address;
  onMove?(address: Address): void;
}

export const KEEP_ADDRESSES: Abstraction = { forgets: () => false };
/** For a shape that outlives the pass. */
export const FORGET_ADDRESSES: Abstraction = { forgets: (address) => address >= 0 };

function giveUp(m: Machine, alt: Alt): Shape {
  escape(m, only(alt));
  return ESCAPED;
}

/** Makes an object visible in the shared region, where it can be read but not changed or called. */
function share(m: Machine, value: Value): Shape {
  const reached = reach(m, [value]);
  if (m.refinements.flags.has("sharedWrites") || holdsCode(reached) || reached.addresses.has(REGIONS.escaped))
    return value.flatMap(({ alt }) => giveUp(m, alt)).slice(0, 1);
  for (const address of reached.addresses) m.shared.add(address);
  return SHARED;
}

/** For what is written into an object that is shared already, and so is taken for plain data. */
export function shareWritten(m: Machine, value: Value): void {
  if (share(m, value) !== SHARED) m.refinements.add(m.refinements.flags, "sharedWrites");
}

class Description {
  constructor(
    private readonly m: Machine,
    private readonly abstraction: Abstraction,
  ) {}

  value(value: Value, depth = 0): Shape {
    return value.reduce<Shape>((shape, { alt }) => join(shape, this.alt(alt, depth)), []);
  }

  alt(alt: Alt, depth: number): Shape {
    switch (alt.kind) {
      case "boolean":
        return [{ kind: "boolean", values: isConstant(alt.term) ? [alt.term === TRUE] : undefined }];
      case "string":
        return [{ kind: "string", values: constantLeaves(alt.term)?.map((leaf) => leaf.value as string) }];
      case "number": {
        // A shape that has to settle over several passes forgets constants, which a counter would keep adding.
        const exact = this.abstraction === KEEP_ADDRESSES && alt.nan === FALSE ? knownNumber(alt) : undefined;
        const values = exact === undefined ? undefined : [exact];
        return [{ kind: "number", values, nan: alt.nan !== FALSE, integer: alt.real.sort === "Int" }];
      }
      case "promise": {
        if (depth > MAX_DEPTH) return giveUp(this.m, alt);
        const [value, error] = [this.value(alt.value, depth + 1), this.value(alt.error, depth + 1)];
        return [{ kind: "promise", value, error, tasks: alt.tasks }];
      }
      case "closure":
        return this.closure(alt, depth);
      case "accessor":
        throw new Error("An accessor is not a value.");
      case "ref":
        return this.abstraction.forgets(alt.address) ? this.object(alt, alt.address, depth) : [exactly(alt)];
      case "any":
      case "data":
        if (this.abstraction.forgets(alt.region)) return this.object(alt, alt.region, depth);
        return [
          alt.kind === "any"
            ? { kind: "any", region: alt.region }
            : { kind: "object", shape: alt.shape, region: alt.region },
        ];
      case "token":
        return this.abstraction === FORGET_ADDRESSES ? giveUp(this.m, alt) : [exactly(alt)];
      default:
        return [exactly(alt)];
    }
  }

  private closure(closure: Closure, depth: number): Shape {
    const env = new Map<number, Address | Shape>();
    for (const [id, bound] of closure.env) {
      const cell = typeof bound === "number" && this.abstraction.forgets(bound) ? this.m.peek(bound) : undefined;
      const settled = cell?.kind === "cell" && !cell.mutable && cell.value.every(({ alt }) => alt.kind !== "unset");
      if (depth > MAX_DEPTH || (cell && !settled)) return giveUp(this.m, closure);
      const captured = cell?.kind === "cell" ? cell.value : bound;
      env.set(id, typeof captured === "number" ? captured : this.value(captured, depth + 1));
    }
    const cells = [...env.values()].map((bound) => (typeof bound === "number" ? bound : ""));
    return [{ kind: "closure", id: `${this.m.site(closure.fn, false)} ${cells.join()}`, fn: closure.fn, env }];
  }

  private object(alt: Alt & { kind: "ref" | "any" | "data" }, address: Address, depth: number): Shape {
    const { m, abstraction } = this;
    const { home } = abstraction;
    const object = m.peek(address)!;
    // A region escapes with any one of its objects, so this one's code may not have been tried yet.
    if (object.escaped === TRUE) return alt.kind === "ref" ? ESCAPED : giveUp(m, alt);
    if (home === undefined) {
      const shape = share(m, only(alt));
      if (shape !== SHARED) return shape;
      if (alt.kind === "any") return [{ kind: "any", region: REGIONS.shared }];
      // Whatever is done to an array, it stays one.
      return (alt.kind === "data" ? alt.shape : object).kind === "list" ? sharedAs(ANY_LIST) : SHARED;
    }
    const contents = alt.kind === "ref" ? object : alt.kind === "data" && !isDeclared(alt) ? view(alt) : undefined;
    const movable = !contents || (depth <= MAX_DEPTH && this.isData(contents));
    if (!movable || object.escaped !== FALSE || m.raced.has(address)) return giveUp(m, alt);
    abstraction.onMove?.(address);
    if (alt.kind === "any") return [{ kind: "any", region: home }];
    const shape = contents ? this.contents(contents as Container, depth + 1) : (alt as Data).shape;
    return [{ kind: "object", shape, region: home }];
  }

  private isData(object: NonNullable<ReturnType<Machine["peek"]>>): boolean {
    if (object.kind !== "record") return object.kind === "list" || object.kind === "table";
    const accessors = [...object.props.values()].some((value) => value.some(({ alt }) => alt.kind === "accessor"));
    const forgottenProto = object.proto.kind === "ref" && this.abstraction.forgets(object.proto.address);
    return !accessors && !forgottenProto && !object.class && !object.overridden;
  }

  private contents(object: Container, depth: number): ObjectShape {
    const each = (values: readonly Value[]): Shape =>
      values.reduce<Shape>((shape, value) => join(shape, this.value(value, depth)), []);
    const origin = object.site;
    if (object.kind === "table") {
      return { kind: "table", origin, of: object.of, key: each(elementsOf(object.keys)), value: each([object.value]) };
    }
    if (object.kind === "list") {
      const items = knownItems(object.list);
      if (!items || items.length > MAX_TUPLE) return { kind: "list", origin, element: each(elementsOf(object.list)) };
      return { kind: "list", origin, element: [], items: items.map((item) => each([item])), required: items.length };
    }
    const { proto, hidden, more } = object;
    const props = new Map([...object.props].map(([key, value]): [Key, Shape] => [key, each([value])]));
    const suffix = ` of ${idOf(proto)}`;
    const named = origin.endsWith(suffix) ? origin : origin + suffix;
    return { kind: "record", origin: named, props, more: more && each([more.value]), proto, hidden };
  }

  // ---- Ties

  /** That the unknown of `shape` at `handle` is `value`. */
  tie(cases: Value, shape: Shape, value: Value, depth = 0): Term {
    return all(
      value.map(({ guard, alt }) => {
        const parts = this.alt(alt, depth);
        const match =
          parts.length === 1 ? cases[shape.findIndex((part) => partId(part) === partId(parts[0]!))] : undefined;
        return match ? implies(guard, and(match.guard, this.tieAlts(match.alt, alt, depth))) : TRUE;
      }),
    );
  }

  /** As `tie`, for an unknown that has been built already. */
  private tieValues(made: Value, value: Value, depth: number): Term {
    return this.tie(
      made,
      made.map(({ alt }) => new Description(this.m, KEEP_ADDRESSES).alt(alt, 0)[0] as Part),
      value,
      depth,
    );
  }

  private tieAlts(made: Alt, alt: Alt, depth: number): Term {
    if ("term" in made && "term" in alt) return eq(made.term, alt.term);
    if (made.kind === "number" && alt.kind === "number") return sameNumber(made, alt);
    // In their new home, only their handles tell twins apart, so just the contents carry over.
    if ("region" in alt && this.abstraction.forgets(alt.region) && this.m.holdsTwins(alt.region)) {
      const viewable = made.kind === "data" && alt.kind === "data" && alt.shape.kind !== "instance";
      return viewable && depth < MAX_TWIN_DEPTH ? this.tieContents(view(made), view(alt), depth + 1) : TRUE;
    }
    if (made.kind === "any")
      return alt.kind === "any" && made.region !== REGIONS.shared ? eq(made.handle, alt.handle) : TRUE;
    if (made.kind === "promise" && alt.kind === "promise") {
      const flags = (["identity", "settles", "fulfils", "time"] as const).map((field) => eq(made[field], alt[field]));
      return and(...flags, implies(alt.fulfils, this.tieValues(made.value, alt.value, depth + 1)));
    }
    if (made.kind === "closure" && alt.kind === "closure") {
      const captured = [...made.env].map(([id, bound]) => {
        const original = alt.env.get(id)!;
        const cell = typeof original === "number" ? this.m.peek(original) : { kind: "cell" as const, value: original };
        return typeof bound !== "number" && cell?.kind === "cell" ? this.tieValues(bound, cell.value, depth + 1) : TRUE;
      });
      return and(eq(made.identity, alt.identity), ...captured);
    }
    if (made.kind !== "data" || (alt.kind !== "data" && alt.kind !== "ref")) return TRUE;
    if (alt.kind === "data" && (isDeclared(alt) || !this.abstraction.forgets(alt.region)))
      return eq(made.handle, alt.handle);
    return this.tieContents(
      view(made),
      alt.kind === "ref" ? (this.m.peek(alt.address) as Container) : view(alt),
      depth + 1,
    );
  }

  private tieContents(made: Container, object: Container, depth: number): Term {
    if (made.kind === "record" && object.kind === "record") {
      return all([...made.props].map(([key, value]) => this.tieValues(value, ownProperty(object, nameOf(key)), depth)));
    }
    if (made.kind === "table" && object.kind === "table") return eq(made.size, object.size);
    if (made.kind !== "list" || object.kind !== "list") return TRUE;
    const atIndex = (index: Term): Term =>
      implies(within(index, object.list.length), this.tieValues(at(made.list, index), at(object.list, index), depth));
    const index = variable("index");
    const elements = object.list.rest
      ? forall(index, atIndex(index))
      : all(object.list.items.map((_, i) => atIndex(constant(i))));
    return and(eq(made.list.length, object.list.length), elements);
  }
}

const isDeclared = (data: Data): boolean => data.shape.declared === true;

export const describe = (m: Machine, value: Value, abstraction: Abstraction): Shape =>
  new Description(m, abstraction).value(value);

/** The shape again, once the addresses in it are forgotten. */
export const redescribe = (m: Machine, shape: Shape, home: Address, abstraction: Abstraction): Shape =>
  describe(m, casesOf(shape, ZERO, home), abstraction);

/** That the unknown of `shape` at `handle` is `value`, which the shape was made to cover. */
export function tie(m: Machine, shape: Shape, handle: Term, value: Value, abstraction: Abstraction): Term {
  return new Description(m, abstraction).tie(casesOf(shape, handle, abstraction.home ?? REGIONS.frozen), shape, value);
}
