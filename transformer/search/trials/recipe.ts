// A run's inputs, told by a rule for each place in their types. One rule serves every element of a list and every call
// of an effect, so a small recipe can describe a long run.
import { tableOf, toNative } from "../../evaluate/data/native.js";
import { newDate } from "../../evaluate/data/times.js";
import { unknown } from "../../evaluate/data/unknown.js";
import { type Machine, REGIONS } from "../../evaluate/machine.js";
import type { Called, Script, Scripted } from "../../evaluate/mode.js";
import { listOf } from "../../evaluate/values/lists.js";
import { SETTINGS } from "../../evaluate/values/platform.js";
import { ANY_LIST, ANY_RECORD, exactly, NUMBER, STRING } from "../../evaluate/values/shapes.js";
import type { Alt, Key, ObjectShape, Part, Shape, Value } from "../../evaluate/values/types.js";
import { literal, numeral, only } from "../../evaluate/values/value.js";
import { LimitExceeded } from "../../limit.js";

/** In a text: how many values the place has had, and an argument of the call. */
export const [COUNT, ARGUMENT] = ["\uE000", "\uE001"];
const MAX_DEPTH = 6;
const MAX_ARGUMENTS = 12;
const OUTCOMES = ["returns", "rejects", "throws"] as const;
export const REJECTS: Pick = { value: OUTCOMES.indexOf("rejects") };
const WHATEVER: Shape = [
  ...STRING,
  ...NUMBER,
  ...(["null", "undefined"] as const).map((kind) => exactly({ kind })),
  { kind: "boolean" },
  ...[ANY_RECORD, ANY_LIST].map((shape): Part => ({ kind: "object", shape })),
];

export interface Pick {
  readonly value: string | number;
  /** For a number: what is added each time. */
  readonly step?: number;
  /** The argument that `ARGUMENT` stands for, or that a number is. */
  readonly argument?: number;
}

/** `odd` is used for the first `count` values, or for all after those, or for one in every `count`. */
export interface Rule {
  readonly usual?: Pick;
  readonly odd?: Pick;
  readonly when?: "first" | "after" | "every";
  readonly count?: number;
}

export interface Place {
  readonly id: number;
  readonly path: string;
  /** An `option` is the index of one of so many `options`. A `property` is one that no type declares: 1 adds it. */
  readonly kind: "text" | "number" | "length" | "option" | "property";
  readonly options?: number;
  /** What it has at first, without a rule. */
  usual?: Pick;
  /** The properties that have been looked for in an object that is here. */
  readonly sought: Set<string>;
}

export type Recipe = ReadonlyMap<Place, Rule>;

/** Every place that a search has met. */
export class Places {
  private readonly known = new Map<string, Place>();

  at(path: string, kind: Place["kind"], options?: number): Place {
    const key = `${kind} ${options} ${path}`;
    if (!this.known.has(key)) this.known.set(key, { id: this.known.size, path, kind, options, sought: new Set() });
    return this.known.get(key)!;
  }

  /** The numbers of one object differ, and the first is the largest, as a total is. */
  numberAt(path: string): Pick {
    const holderOf = (of: string): string => of.replace(/\w*$/, "");
    const isBeside = (other: Place): boolean => other.kind === "number" && holderOf(other.path) === holderOf(path);
    const place = this.at(path, "number");
    return place.usual ?? { value: Math.ceil(12 / [...this.known.values()].filter(isBeside).length), step: 1 };
  }
}

function pickOf({ usual, odd, when, count = 1 }: Rule, index: number): Pick | undefined {
  const isOdd = when === "first" ? index < count : when === "after" ? index >= count : index % count === count - 1;
  return odd && isOdd ? odd : usual;
}

const isMissing = (part: Part): boolean => part.kind === "exact" && /^(?:hole|undefined|null)$/.test(part.alt.kind);
const leavesOf = (data: unknown): unknown[] =>
  typeof data === "object" && data !== null ? Object.values(data).flatMap(leavesOf) : [data];

/** One run of a recipe. */
export class Inputs implements Script {
  /** The places that each value was made by, or worked out from. */
  readonly origins = new Map<Alt, readonly Place[]>();
  /** How many values each place has had. */
  readonly uses = new Map<Place, number>();
  /** What it was given, as it was then. */
  args: unknown[] = [];
  settings: Record<string, unknown> = {};
  /** How many values it has made. */
  size = 0;
  private m!: Machine;
  private readonly calls = new Map<string, number>();
  private readonly variables = new Map<string, Value>();
  /** For the call in hand: how many of its effect came before it, and its arguments. */
  private round = 0;
  private given: readonly Value[] = [];
  private leaves: unknown[] | undefined;

  constructor(
    private readonly recipe: Recipe,
    private readonly places: Places,
    private readonly maxSize: number,
  ) {}

  /** The primitives in the arguments of the latest call. */
  private get arguments(): unknown[] {
    const read = (value: Value): unknown => toNative(this.m, value, () => ({ value: undefined }))!.value;
    return (this.leaves ??= leavesOf(this.given.map(read)).slice(0, MAX_ARGUMENTS));
  }

  argumentThatIs(value: unknown): number | undefined {
    const index = value === undefined ? -1 : this.arguments.indexOf(value);
    return index < 0 ? undefined : index;
  }

  call(m: Machine, site: string, shape: Shape, { name, args }: Called): Scripted {
    this.enter(m);
    if (!args) {
      if (!this.variables.has(name)) this.variables.set(name, this.value(shape, name, 0));
      return { outcome: "returns", result: this.variables.get(name)! };
    }
    [this.round, this.given, this.leaves] = [this.calls.get(name) ?? 0, args, undefined];
    this.calls.set(name, this.round + 1);
    // As pages that overlap do.
    if (this.round > 0 && this.option(`${site} repeats`, [false, true])) this.restart(name);
    const outcome = this.option(`${site} outcome`, OUTCOMES);
    const latency = this.option(`${site} latency`, [1, 50, 1e7]);
    return { outcome, latency, result: outcome === "returns" ? this.value(shape, name, 0) : [] };
  }

  choice(m: Machine, site: string, shape: Shape, examples?: readonly number[]): Value {
    this.enter(m);
    if (examples?.length === 0) return unknown(shape, m.handle(), REGIONS.frozen);
    if (examples) return literal(this.option(site, examples));
    // Each read of the environment finds the same.
    if (site === SETTINGS.origin) this.restart(site);
    const value = this.value(shape, site, 0);
    const read = (): unknown => toNative(m, value, () => ({ value: { [Symbol.toStringTag]: "some value" } }))!.value;
    if (site === "arguments") this.args = read() as unknown[];
    if (site === SETTINGS.origin) this.settings = read() as Record<string, unknown>;
    return value;
  }

  /** Each pass over the entry has a machine of its own, and starts again. */
  private enter(m: Machine): void {
    if (m === this.m) return;
    [this.m, this.round, this.given, this.leaves] = [m, 0, [], undefined];
    for (const each of [this.uses, this.calls, this.variables, this.origins]) each.clear();
  }

  private restart(path: string): void {
    for (const place of this.uses.keys()) if (place.path.startsWith(path)) this.uses.set(place, 0);
  }

  private pickAt(place: Place, fallback: Pick): Pick {
    const index = this.uses.get(place) ?? 0;
    this.uses.set(place, index + 1);
    place.usual ??= fallback;
    return pickOf(this.recipe.get(place) ?? {}, index) ?? fallback;
  }

  private next(place: Place, fallback: Pick): string | number {
    const index = this.uses.get(place) ?? 0;
    const { value, step = 0, argument } = this.pickAt(place, fallback);
    const given = argument === undefined ? undefined : this.arguments[argument];
    if (typeof value === "number") return typeof given === "number" ? given : value + step * index;
    return value.replaceAll(COUNT, String(index + 1)).replace(ARGUMENT, () => (typeof given === "string" ? given : ""));
  }

  private option<T>(path: string, options: readonly T[], usual = 0, origins?: Place[]): T {
    if (options.length === 1) return options[0]!;
    const place = this.places.at(path, "option", options.length);
    origins?.push(place);
    const { value, argument } = this.pickAt(place, { value: usual });
    return (
      options.find((each) => argument !== undefined && each === this.arguments[argument]) ?? options[value as number]!
    );
  }

  private value(shape: Shape, path: string, depth: number): Value {
    if (this.size++ > this.maxSize) throw new LimitExceeded("the inputs are too large");
    const parts = shape.flatMap((part) => (part.kind === "any" ? WHATEVER : [part]));
    // By default a run ends: what may be missing, such as the next page, is only there at first.
    const isSparse =
      (this.round > 0 && !path.includes("[]")) || depth > MAX_DEPTH || (depth === 0 && shape[0]!.kind === "any");
    const usual = isSparse ? parts.findLastIndex(isMissing) : parts.findIndex((part) => !isMissing(part));
    const origins: Place[] = [];
    const part =
      depth > MAX_DEPTH && usual >= 0 ? parts[usual]! : this.option(path, parts, Math.max(0, usual), origins);
    const [{ alt }] = this.part(part, path, depth + 1, origins) as [Value[number]];
    const own = { ...alt };
    this.origins.set(own, origins);
    return only(own);
  }

  private part(part: Part, path: string, depth: number, origins: Place[]): Value {
    const next = (kind: Place["kind"], fallback: Pick): string | number => {
      origins.push(this.places.at(path, kind));
      return this.next(origins.at(-1)!, fallback);
    };
    if (part.kind === "exact") return only(part.alt);
    if (part.kind === "boolean") return literal(this.option(`${path} is`, part.values ?? [false, true], 0, origins));
    if ((part.kind === "string" || part.kind === "number") && part.values)
      return literal(this.option<string | number>(`${path} is`, part.values, 0, origins));
    if (part.kind === "string") return literal(next("text", { value: `${/(\w*)\W*$/.exec(path)![1]}${COUNT}` }));
    if (part.kind === "number") {
      const number = next("number", this.places.numberAt(path)) as number;
      return literal(Number.isNaN(number) && !part.nan ? 0 : part.integer ? Math.trunc(number) : number);
    }
    if (part.kind !== "object") return unknown([part], this.m.handle(), REGIONS.frozen);
    const { shape } = part;
    if (shape.kind === "instance") {
      if (shape.name === "Date") return newDate(this.m, numeral(new Date(next("number", { value: 0 })).getTime()));
      return only({ kind: "data", shape, handle: this.m.handle(), region: this.m.allocateRegion("input") });
    }
    const isOpen = shape.kind === "record" ? shape.props.size === 0 && shape !== SETTINGS : true;
    const usual =
      shape.kind === "list" && shape.items
        ? shape.items.length
        : this.round > 1 || depth > 4
          ? 0
          : path.includes("[]")
            ? 1
            : 2;
    const length = isOpen && depth <= MAX_DEPTH ? (next("length", { value: usual }) as number) : 0;
    const count = length >= 0 ? Math.min(Math.floor(length), this.maxSize) : 0;
    return this.container(shape, count, path, depth, origins);
  }

  private container(shape: ObjectShape, count: number, path: string, depth: number, origins: Place[]): Value {
    const { m } = this;
    const inner = (of: Shape, step: string): Value => this.value(of, path + step, depth);
    const several = <T>(length: number, make: (index: number) => T): T[] => Array.from({ length }, (_, i) => make(i));
    if (shape.kind === "list") {
      const { items = [], required = 0, element } = shape;
      const length = Math.max(required, element.length > 0 ? count : Math.min(count, items.length));
      const name = (i: number): string => (path === "arguments" ? ` ${m.reads.entry?.paramNames[i]}` : `[${i}]`);
      return m.newList(listOf(several(length, (i) => (items[i] ? inner(items[i], name(i)) : inner(element, "[]")))));
    }
    if (shape.kind === "table") {
      const entry = (): [Value, Value] => [
        inner(shape.key, "[].key"),
        shape.of === "Set" ? literal(true) : inner(shape.value, "[].value"),
      ];
      return tableOf(m, shape.of, several(count, entry));
    }
    const { props, more = [] } = shape as ObjectShape & { kind: "record" };
    const present = more.filter((part) => part.kind !== "exact" || part.alt.kind !== "hole");
    const own = this.places.at(path, "property");
    origins.push(own);
    const isWanted = (name: string): boolean => this.recipe.has(this.places.at(`${path}.${name}`, "property"));
    const named = present.length > 0 ? [...own.sought].filter((name) => !props.has(name) && isWanted(name)) : [];
    const keyOf = (): string => this.next(this.places.at(`${path} key`, "text"), { value: `key${COUNT}` }) as string;
    const entries = [
      ...[...props].map(([key, of]): [Key, Value] => [key, inner(of, `.${String(key)}`)]),
      ...several(present.length > 0 ? count : 0, (): [Key, Value] => [keyOf(), inner(present, ".value")]),
      ...named.map((name): [Key, Value] => [name, inner(present, `.${name}`)]),
    ];
    return m.newRecord(entries.filter(([, value]) => value[0]!.alt.kind !== "hole"));
  }
}
