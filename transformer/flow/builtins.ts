// What a call of a built-in, or of code that is not read, does with what it is given.
//
// Sound because what has no row is taken to do all that it could: to mix everything that it can reach into its result,
// its error and its receiver, and to call back with that.
import { type Call, Cell, type Foreign, Obj, type Site, type Thing, union } from "./cells.js";
import { argument, argumentsFrom, callCollection } from "./collections.js";
import { isPrimitive, isText, SCALAR, STRING, UNDEFINED } from "./objects.js";
import { PROMISE_FUNCTIONS, PROMISE_METHODS, type Row } from "./promises.js";
import { isCode, Protocols } from "./protocols.js";

const anyOf = (...lists: string[]): RegExp => new RegExp(`^(?:${lists.join(" ").split(" ").join("|")})$`);

/** Methods of strings that, given plain primitives, never throw. */
const TEXTUAL = anyOf("startsWith endsWith includes indexOf lastIndexOf slice substring substr charAt charCodeAt at", "concat trim\\w* to(Lower|Upper)Case toString valueOf split replace(All)?");
/** The same for functions, whatever primitives they are given. */
const ARITHMETICAL = anyOf("Math\\..* Number(\\..*)? String Boolean parseInt parseFloat isNaN isFinite Date\\.(now|parse|UTC) performance\\.now JSON\\.stringify");
/** Functions that give a primitive, and may throw. */
const PRIMITIVE_RESULT = anyOf("(en|de)codeURI(Component)? atob btoa String\\..* node:path\\.(?!parse).* node:util\\.format (node:)?crypto\\.random(UUID|Int) Buffer\\.byteLength");
const PRIMITIVE_METHODS = anyOf("join toFixed toPrecision to(ISO|Locale\\w*|UTC|Date)?String padStart padEnd repeat normalize localeCompare hasOwnProperty");
/** Methods that leave their receiver as it is, whatever that is. */
const READERS = anyOf(TEXTUAL.source.slice(4, -2), PRIMITIVE_METHODS.source.slice(4, -2), "get(?!OrInsert)\\w* has\\w* format\\w* toJSON equals compare match(All)? search");
/** Built-ins that write to an argument. */
const WRITERS = anyOf("copy encodeInto (.*\\.)?(setPrototypeOf|captureStackTrace|assign|apply|call|seal|getRandomValues)");
/** Built-ins whose result is a new object, which may hold what they were given. */
const MAKERS = anyOf("\\w*Error Date URL\\w* RegExp Text(En|De)coder Headers JSON\\.parse Intl\\..* node:crypto\\..* Buffer\\.(alloc|concat) Symbol");

const entriesOf = (world: Protocols, site: Site, objects: Cell, part: (keys: Cell, values: Cell) => Cell): Cell => {
  const [keys, values, count] = [objects.taint(new Cell(STRING)), objects.taint(new Cell()), world.decide([objects])];
  objects.once((each) => !(each instanceof Obj) || each.kind === "unknown", () => world.fail(site, [objects]));
  objects.watch((each) => {
    if (!(each instanceof Obj)) return world.whole(site, new Cell(each)).taint(values).add(STRING);
    each.ready.keys.taint(keys);
    world.decide([each.shape], count);
    return world.contents(site, each, values);
  });
  return new Cell(world.holding("array", part(keys, values), count));
};

/** Calls `add` with each item of the first argument, if there is one. */
function filled(world: Protocols, call: Call, kind: Obj["kind"], add: (made: Obj, items: Cell, site: Site) => void): Cell {
  const made = new Obj(kind);
  const items = world.iterate(call.site, world.only(argument(call, 0), (each) => each !== UNDEFINED), made.shape);
  add(made, items, world.repeatedly(call.site, made.shape));
  return new Cell(made);
}

const ofPairs =
  (kind: Obj["kind"]): Row =>
  (world, call) =>
    filled(world, call, kind, (made, pairs, site) => {
      const keys = world.read(site, pairs, world.key(0));
      world.decide([(kind === "map" ? keys : world.computed(site, keys)).pipe(made.keys)], made.shape);
      world.read(site, pairs, world.key(1)).pipe(made.loose);
      made.shape.taint(made.loose);
    });

const grouped =
  (kind: Obj["kind"]): Row =>
  (world, call) =>
    filled(world, call, kind, (made, items, site) => {
      const keys = world.call(site, argument(call, 1), new Cell(UNDEFINED), items, new Cell(SCALAR));
      world.decide([(kind === "map" ? keys : world.computed(site, keys)).pipe(made.keys)], made.shape);
      made.loose.add(world.holding("array", items, made.shape));
      made.shape.taint(made.loose);
    });

const FUNCTIONS: Record<string, Row> = {
  ...PROMISE_FUNCTIONS,
  Map: ofPairs("map"),
  Set: (world, call) => filled(world, call, "set", (made, items) => world.decide([items.pipe(made.loose)], made.shape)),
  "Map.groupBy": grouped("map"),
  "Object.groupBy": grouped("record"),
  "Object.fromEntries": ofPairs("record"),
  "Object.keys": (world, call) => entriesOf(world, call.site, argument(call, 0), (keys) => keys),
  "Object.values": (world, call) => entriesOf(world, call.site, argument(call, 0), (_keys, values) => values),
  "Object.entries": (world, call) => entriesOf(world, call.site, argument(call, 0), (...pair) => new Cell(world.made("array", pair))),
  "Object.assign"(world, call) {
    const [targets, copy] = [argument(call, 0), new Obj("record")];
    world.copyInto(call.site, copy, argumentsFrom(call, 1));
    const site = { ...call.site, pc: world.decide([call.site.pc, copy.shape]) };
    copy.eachMember((key, member) => world.write(site, targets, world.key(key), member));
    const loose = copy.loose.pipe(new Cell());
    copy.rests.watch((rest) => rest.kind === "rest" && rest.values.pipe(loose));
    loose.once(() => true, () => world.write(site, targets, copy.keys.taint(new Cell(STRING)), loose));
    return targets;
  },
  "Array.isArray": (world, call) => world.scalar(argument(call, 0)),
  "Array.from": (world, call) =>
    filled(world, call, "array", (made, items, site) => {
      // An object with a length will do too.
      const like = world.only(argument(call, 0), ({ kind }) => kind === "record");
      like.once(() => true, () => {
        world.decide([world.computed(site, world.read(site, like, world.key("length")))], made.shape);
        like.watch((each) => (each as Obj).eachMember((key, member) => key !== "length" && member.pipe(items)));
        items.add(UNDEFINED);
      });
      argument(call, 1).once((each) => !isCode(each), () => items.pipe(made.loose));
      world.call(site, world.only(argument(call, 1), (each) => each !== UNDEFINED), argument(call, 2), items, new Cell(SCALAR)).pipe(made.loose);
    }),
  structuredClone(world, call) {
    // To take the copy for the original only adds flows.
    const all = world.whole(call.site, argumentsFrom(call));
    all.once((each) => each.kind === "function" || each.kind === "unknown", () => world.fail(call.site, [all]));
    return argument(call, 0);
  },
};

const FUNCTION_METHODS: Record<string, Row> = {
  call: (world, call) => world.dispatch(call.self, { ...call, self: argument(call, 0), listed: call.listed.slice(1), result: new Cell() }),
  apply(world, call) {
    const spread = world.iterate(call.site, argument(call, 1)).pipe(new Cell(UNDEFINED));
    world.only(argument(call, 1), ({ kind }) => kind === "record").watch((each) => world.contents(call.site, each as Obj, spread));
    return world.dispatch(call.self, { ...call, self: argument(call, 0), listed: [], spread, result: new Cell() });
  },
  bind(world, call) {
    const bound = new Obj("function");
    bound.run = (later) => {
      const isExact = call.listed.length > 0 && call.isListed;
      const listed = [...call.listed.slice(1), ...(isExact ? later.listed : [])];
      const spread = isExact ? later.spread : union(call.spread, argumentsFrom(later));
      world.dispatch(call.self, { ...later, self: union(argument(call, 0), later.isNew ? later.self : new Cell()), listed, spread });
    };
    return new Cell(bound);
  },
};

export abstract class Builtins extends Protocols {
  abstract log(site: Site, values: Cell): void;

  callBuiltin(name: string, call: Call): Cell {
    const { site } = call;
    const args = argumentsFrom(call);
    if (Object.hasOwn(FUNCTIONS, name)) return FUNCTIONS[name]!(this, call);
    if (name.startsWith("console.")) return this.mix(name, call, { logs: true, keepsNothing: true, changesNoArgument: true }, UNDEFINED);
    const traits = { keepsNothing: !name.includes(".prototype."), changesNoArgument: !WRITERS.test(name) };
    if (name === "Object.freeze") return (this.freeze(site, argument(call, 0)), argument(call, 0));
    if (call.isNew && !MAKERS.test(name)) return this.mix(name, call, traits);
    if (!ARITHMETICAL.test(name)) return this.mix(name, call, traits, ...(PRIMITIVE_RESULT.test(name) ? [STRING, SCALAR] : []));
    const gives = name === "String" || name === "JSON.stringify" ? STRING : SCALAR;
    // A replacer is called back, and an error about a cycle names the keys in it.
    const result = this.computed(site, args, gives);
    if (name === "JSON.stringify") argument(call, 1).once(isCode, () => this.mix(name, call, traits, STRING).pipe(result));
    return result;
  }

  /** Afterwards a write throws, or else does not. */
  private freeze(site: Site, objects: Cell): void {
    objects.watch((each) => each instanceof Obj && each.writesTo.forEach((target) => this.decide([site.pc, objects], target.shape)));
  }

  callMethod(name: string | undefined, call: Call): Cell {
    const result = new Cell();
    call.self.watch((receiver) => {
      const own = { ...call, self: call.self.taint(new Cell(receiver)) };
      (this.byRow(receiver, name ?? "", own) ?? this.byDefault(receiver, name, own)).pipe(result);
    });
    return result;
  }

  private byRow(receiver: Thing, name: string, call: Call): Cell | undefined {
    const isCallable = ["function", "builtin", "method", "effect"].includes(receiver.kind);
    const rows = receiver.kind === "promise" ? PROMISE_METHODS : isCallable ? FUNCTION_METHODS : {};
    if (Object.hasOwn(rows, name)) return rows[name]!(this, call);
    if (receiver instanceof Obj) return callCollection(this, receiver, name, call);
    if (!isText(receiver) || !TEXTUAL.test(name)) return undefined;
    const args = argumentsFrom(call);
    const givesText = !/With$|^includes$|ndexOf$|CodeAt$/.test(name);
    const result = this.computed(call.site, union(call.self, args), name === "split" ? this.holding("array", new Cell(STRING)) : givesText ? STRING : SCALAR);
    if (name === "at") result.add(UNDEFINED);
    args.once((each) => !isPrimitive(each), () => this.mix(name, call, { keepsNothing: true, changesNoArgument: true }, STRING).pipe(result));
    return result;
  }

  private byDefault(receiver: Thing, name: string | undefined, call: Call): Cell {
    const foreign = receiver instanceof Obj ? receiver.foreign : undefined;
    if (foreign) return this.mix("", call, foreign);
    const traits = { keepsNothing: name !== undefined && READERS.test(name), changesNoArgument: name !== undefined && !WRITERS.test(name) };
    if (name === undefined || /^(?:call|apply|bind)$/.test(name)) this.mix("", { ...call, listed: [], spread: union(call.self, argumentsFrom(call)) }, {}).pipe(call.result);
    const isPrimitiveResult = name !== undefined && PRIMITIVE_METHODS.test(name) && receiver.kind !== "unknown";
    return this.mix("", call, traits, ...(isPrimitiveResult ? [STRING, SCALAR] : []));
  }

  /** Without `gives`, its result may be any part of what it has, or a new object that holds those. */
  mix(name: string, call: Call, traits: Foreign, ...gives: Thing[]): Cell {
    const { site, self } = call;
    const { span } = site;
    const [args, box] = [argumentsFrom(call), traits.memory ?? this.unknown()];
    const handed = union(self, args);
    const had = handed.pipe(new Cell(...(traits.memory ? [box] : [])));
    const all = this.whole(site, had);
    const mixed = this.decide([site.pc], all.pipe(new Cell(), { span }));
    if (traits.logs) this.log(site, traits.memory || name ? this.whole(site, args) : all);
    if (!name && (traits.logs || traits.memory || traits.isLibrary)) box.foreign ??= traits;
    mixed.pipe(box.loose);
    this.decide([mixed], box.shape);
    this.fail(site, [all], all);

    const callbacks = this.only(box.foreign ? all : args, ({ kind }) => kind === "function" || kind === "builtin" || kind === "effect");
    callbacks.once(() => true, () => {
      const thrown = had;
      const inner = { ...this.repeatedly({ ...site, isCaught: true }, all, ...(box.foreign ? [this.schedule] : [])), thrown };
      had.pipe(site.thrown);
      const given = mixed.pipe(new Cell(box));
      this.dispatch(callbacks, { site: inner, self: given, listed: [], spread: given, result: had });
    });

    const changed = union(traits.keepsNothing ? new Cell() : self, traits.changesNoArgument ? new Cell() : all);
    changed.watch((each) => {
      if (!(each instanceof Obj) || each.kind === "function") return;
      for (const target of each.writesTo) {
        mixed.pipe(target.loose);
        mixed.taint(target.shape);
      }
    });
    if (gives.length > 0) return mixed.taint(new Cell(...gives));
    return MAKERS.test(name) ? mixed.taint(new Cell(box)) : mixed.pipe(new Cell(box));
  }
}
