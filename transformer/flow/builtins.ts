// What a call of a built-in, or of code that is not read, does with what it is given.
//
// Sound because what has no row is taken to do all that it could: to mix everything that it can reach into its result,
// its error and its receiver, and to call back with that.
import { type Call, Cell, type Foreign, Obj, type Site, type Thing, union } from "./cells.js";
import { argument, argumentsFrom, callCollection } from "./collections.js";
import { FUNCTION_METHODS, FUNCTIONS } from "./functions.js";
import { isPrimitive, isText, mayBeNullish, SCALAR, STRING, UNDEFINED } from "./objects.js";
import { PROMISE_METHODS } from "./promises.js";
import { isCode, Protocols } from "./protocols.js";

const anyOf = (...lists: string[]): RegExp => new RegExp(`^(?:${lists.join(" ").split(" ").join("|")})$`);

/** Methods of strings that, given plain primitives, never throw. */
const TEXTUAL = anyOf(
  "startsWith endsWith includes indexOf lastIndexOf slice substring substr charAt charCodeAt at",
  "concat trim\\w* to(Lower|Upper)Case toString valueOf split replace(All)?",
);
/** The same for functions, whatever primitives they are given. */
const ARITHMETICAL = anyOf(
  "Math\\..* Number(\\..*)? String Boolean parseInt parseFloat isNaN isFinite Date\\.(now|parse|UTC) performance\\.now",
);
/** Functions that give a primitive, and may throw. */
const PRIMITIVE_RESULT = anyOf(
  "(en|de)codeURI(Component)? atob btoa String\\..* node:path\\.(?!parse).* node:util\\.format (node:)?crypto\\.random(UUID|Int) Buffer\\.byteLength",
);
const PRIMITIVE_METHODS = anyOf(
  "join toFixed toPrecision to(ISO|Locale\\w*|UTC|Date)?String padStart padEnd repeat normalize localeCompare hasOwnProperty",
);
/** Methods that leave their receiver as it is, whatever that is. */
const READERS = anyOf(
  TEXTUAL.source.slice(4, -2),
  PRIMITIVE_METHODS.source.slice(4, -2),
  "get(?!OrInsert)\\w* has\\w* format\\w* toJSON equals compare match(All)? search",
);
/** Methods that change their receiver, if that is one of JavaScript's own objects. */
const CHANGERS = anyOf(
  "push pop (un)?shift splice fill copyWithin sort reverse set\\w* add append delete clear write\\w* update next",
);
/** Methods that may move a pattern on. */
const MATCHING = anyOf("match replace(All)?");
/** Built-ins that call back later, or call the methods of an argument. */
const CALLERS = anyOf("then catch finally Array\\.fromAsync union intersection \\w*[dD]ifference is\\w+(Of|From)");
/** Built-ins that write to an argument. */
const WRITERS = anyOf("copy encodeInto (.*\\.)?(captureStackTrace|apply|call|getRandomValues)");
/** Built-ins whose result is a new object, which may hold what they were given. */
const MAKERS = anyOf(
  "\\w*Error Date URL\\w* RegExp Text(En|De)coder Headers JSON\\.parse Intl\\..* node:crypto\\..* Buffer\\.(alloc|concat) Symbol",
);

const READ_ONLY: Foreign = { keepsNothing: true, changesNoArgument: true };

const isCallable = ({ kind }: Thing): boolean => ["function", "builtin", "method", "effect"].includes(kind);

/** Only a pattern that remembers where it stopped can keep anything. */
const isStateless = (thing: Thing): boolean => thing instanceof Obj && !/[gy]/.test(thing.flags ?? "g");

/** All that the rows tell receivers apart by. */
function sortOf(receiver: Thing): unknown {
  if (receiver instanceof Obj) return receiver.foreign ?? (isStateless(receiver) ? "pattern" : receiver.kind);
  return isText(receiver) ? "string" : mayBeNullish(receiver) ? "nullish" : receiver.kind;
}

/** Whether it is a primitive that has no such method, so that the call is of some other receiver's. */
function lacks(receiver: Thing, name: string | undefined): boolean {
  if (!isPrimitive(receiver)) return false;
  return mayBeNullish(receiver) || (name !== undefined && !(name in (isText(receiver) ? String : Number).prototype));
}

export abstract class Builtins extends Protocols {
  /** All that each memory may give back. */
  private readonly remembered = new Map<Obj, Cell>();

  callBuiltin(name: string, call: Call): Cell {
    if (Object.hasOwn(FUNCTIONS, name)) return FUNCTIONS[name]!(this, call);
    const [, method] = name.split(".prototype.");
    if (method) return this.callMethod(method, { ...call, isInvoked: false });
    if (name.startsWith("console.")) return this.mix(name, call, { ...READ_ONLY, logs: true }, UNDEFINED);
    const traits = { ...this.traitsOf(name), keepsNothing: true };
    if (call.isNew && !MAKERS.test(name)) return this.mix(name, call, traits);
    if (name === "JSON.stringify") return this.stringify(call);
    if (ARITHMETICAL.test(name))
      return this.computed(call.site, argumentsFrom(call), name === "String" ? STRING : SCALAR);
    return this.mix(name, call, traits, ...(PRIMITIVE_RESULT.test(name) ? [STRING, SCALAR] : []));
  }

  private traitsOf(name: string): Foreign {
    return {
      keepsNothing: READERS.test(name),
      changesNoArgument: !WRITERS.test(name),
      callsAnything: CALLERS.test(name),
    };
  }

  private stringify(call: Call): Cell {
    const { site } = call;
    const result = this.computed(site, argumentsFrom(call), STRING);
    argument(call, 0).once(
      (each) => mayBeNullish(each) || isCallable(each),
      () => result.add(UNDEFINED),
    );
    // An error about a cycle names the keys in it.
    this.whole(site, argument(call, 0)).eachObject(({ keys }) => this.fail(site, [], keys));
    argument(call, 1).once(isCallable, () =>
      this.mix("JSON.stringify", call, READ_ONLY, STRING, UNDEFINED).pipe(result),
    );
    return result;
  }

  callMethod(name: string | undefined, call: Call): Cell {
    const result = new Cell();
    call.self.bySort(sortOf, (self, receiver) => {
      const own = { ...call, self };
      if (call.isInvoked && lacks(receiver, name)) return this.fail(call.site, [self]);
      (this.byRow(receiver, name ?? "", own) ?? this.byDefault(receiver, name, own)).pipe(result);
    });
    if (name === undefined || MATCHING.test(name)) argument(call, 0).watch((each) => this.advance(each, call));
    return result;
  }

  /** A sticky pattern remembers where it stopped. A global one only starts again. */
  private advance(pattern: Thing, call: Call): void {
    if (!(pattern instanceof Obj) || pattern.kind !== "unknown" || pattern.foreign) return;
    const { flags = "y" } = pattern;
    for (const target of /[gy]/.test(flags) ? pattern.writesTo : []) {
      const position = this.decide([call.site.pc, argument(call, 0)], target.member("lastIndex"));
      if (flags.includes("y")) call.self.taint(position);
    }
  }

  private byRow(receiver: Thing, name: string, call: Call): Cell | undefined {
    const rows = receiver.kind === "promise" ? PROMISE_METHODS : isCallable(receiver) ? FUNCTION_METHODS : {};
    if (Object.hasOwn(rows, name)) return rows[name]!(this, call);
    if (isStateless(receiver) && (name === "test" || name === "exec")) return this.search(name, call);
    // Arrays and strings have methods of one name, so there is no telling which has been borrowed.
    if (!call.isInvoked) return undefined;
    if (receiver instanceof Obj) return callCollection(this, receiver.kind, name, call);
    if (!isText(receiver) || !TEXTUAL.test(name)) return undefined;
    const args = argumentsFrom(call);
    const givesText = !/With$|^includes$|ndexOf$|CodeAt$/.test(name);
    const result = this.computed(
      call.site,
      union(call.self, args),
      name === "split" ? this.holding("array", new Cell(STRING)) : givesText ? STRING : SCALAR,
    );
    if (name === "at") result.add(UNDEFINED);
    args.once(
      (each) => !isPrimitive(each),
      () => this.mix(name, call, READ_ONLY, STRING).pipe(result),
    );
    return result;
  }

  /** With a pattern that remembers nothing. */
  private search(name: "test" | "exec", call: Call): Cell {
    const match = this.holding("array", new Cell(STRING, SCALAR, UNDEFINED));
    for (const key of ["groups", "indices"]) match.member(key).add(this.unknown());
    const results = name === "test" ? [SCALAR] : [match, this.literal(null)];
    return call.self.taint(this.computed(call.site, argument(call, 0), ...results));
  }

  private byDefault(receiver: Thing, name: string | undefined, call: Call): Cell {
    const foreign = receiver instanceof Obj && receiver.foreign;
    // What a library gives may be an array, a Map or a Date.
    if (foreign && (name === undefined || CHANGERS.test(name)))
      return this.mix("", call, { makes: foreign, ...foreign, keepsNothing: false });
    if (foreign) return this.mix("", call, foreign);
    if (name === undefined || /^(?:call|apply|bind)$/.test(name))
      return this.mix("", { ...call, listed: [], spread: union(call.self, argumentsFrom(call)) }, {});
    const traits = isStateless(receiver) ? READ_ONLY : this.traitsOf(name);
    const quotesNoReceiver = call.isInvoked && TEXTUAL.test(name);
    const isPrimitiveResult = PRIMITIVE_METHODS.test(name) && receiver.kind !== "unknown";
    return this.mix("", call, { ...traits, quotesNoReceiver }, ...(isPrimitiveResult ? [STRING, SCALAR] : []));
  }

  /** Without `gives`, its result may be any part of what it has, or a new object that holds those. */
  mix(name: string, call: Call, traits: Foreign, ...gives: Thing[]): Cell {
    const { site, self } = call;
    if (traits.memory) return this.hand(call, traits.memory);
    const [args, box] = [argumentsFrom(call), this.boxFor(site, traits)];
    const handed = union(self, args);
    const all = this.whole(site, handed);
    const mixed = this.decide([site.pc], all.pipe(new Cell(), { span: site.span }));
    if (traits.logs) this.log(site, all);
    this.absorb(box, mixed);
    this.fail(site, [all], traits.quotesNoReceiver ? this.whole(site, args) : all);
    if (/Error/.test(name)) this.stacks.taint(mixed);

    const callsAnything = traits.callsAnything || box.foreign;
    const callbacks = callsAnything ? all : args;
    this.callBack(this.repeatedly(site, ...(callsAnything ? [this.schedule] : [])), callbacks, mixed, box).pipe(handed);
    // Other code that is not read may be a callback too.
    callbacks.eachObject((other) => {
      if (!other.foreign || other === box || other.foreign === box.foreign) return;
      if (other.foreign.logs && !box.foreign?.memory) this.log(site, all);
      if (!other.foreign.keepsNothing) this.absorb(other, mixed);
    });

    const changed = union(traits.keepsNothing ? new Cell() : self, traits.changesNoArgument ? new Cell() : all);
    // As in `forEach(list.push, list)`.
    argument(call, 0).once(
      ({ kind }) => kind === "method" && !traits.keepsNothing,
      () => argument(call, 1).pipe(changed),
    );
    const written = box.foreign ? mixed.pipe(new Cell(box)) : mixed;
    changed.eachObject((each) => this.overwrite(site, each, written));
    if (gives.length > 0) return mixed.taint(new Cell(...gives));
    return MAKERS.test(name) ? mixed.taint(new Cell(box)) : mixed.pipe(new Cell(box));
  }

  /** Calls the functions among `callbacks` any number of times, with any of `values`. Gives what they return or throw. */
  private callBack(site: Site, callbacks: Cell, values: Cell, box: Obj): Cell {
    const outcomes = new Cell();
    callbacks.once(isCallable, () => {
      const again = { ...this.repeatedly({ ...site, isCaught: true }, values), thrown: outcomes, box };
      // A built-in among them is called already. To hand it to itself would have no end.
      const given = this.only(values, (each) => isCode(each) || !isCallable(each)).pipe(new Cell(box));
      const callees = this.only(callbacks, (each) => isCallable(each) && each.kind !== "method");
      this.dispatch(callees, { site: again, self: given, listed: [], spread: given, result: outcomes });
      union(outcomes, given).pipe(site.thrown);
      if (box.foreign?.logs) this.log(site, this.whole(site, outcomes));
    });
    return outcomes;
  }

  /** Code with a memory keeps all that it is given. This run answers only for what it hands over itself. */
  private hand(call: Call, memory: Obj): Cell {
    const { site } = call;
    const { span } = site;
    const handed = this.only(union(call.self, argumentsFrom(call)), (each) => each !== memory);
    const all = this.whole(site, handed);
    this.log(site, all);
    this.decide([site.pc], handed.pipe(memory.loose, { span }));
    // What it may do with that is the same for every call, so it is worked out once.
    if (!this.remembered.has(memory)) {
      const always = {
        span,
        pc: new Cell(),
        thrown: new Cell(),
        fails: new Cell(),
        isCaught: true,
        box: memory,
      };
      const own = { site: always, self: new Cell(memory), listed: [], spread: new Cell(), result: new Cell() };
      this.remembered.set(memory, this.mix("", own, { isLibrary: true, makes: memory.foreign }));
    }
    const anything = this.remembered.get(memory)!;
    if (site.sink) this.callBack(this.repeatedly(site, this.schedule), all, anything, memory);
    this.fail(site, [anything], anything);
    return anything;
  }

  /** What a library makes while it calls back is taken for a part of what it gives in the end. */
  private boxFor({ box, isLoading }: Site, traits: Foreign): Obj {
    const foreign = traits.isLibrary ? (traits.makes ?? traits) : undefined;
    // One that is made as a module loads is shared by all runs.
    if (isLoading && foreign && !foreign.keepsNothing) this.recall();
    return foreign && box?.foreign === foreign ? box : Object.assign(this.unknown(), { foreign });
  }

  private absorb(box: Obj, values: Cell): void {
    values.pipe(box.loose);
    this.decide([values], box.shape);
  }

  /** The values may be written to it anyhow: under any key, as keys, or through its setters. */
  private overwrite(site: Site, object: Obj, values: Cell): void {
    const again = this.repeatedly(site, values);
    object.eachMember((_key, member) => this.stored(again, member, values, new Cell(), values));
    for (const target of object.writesTo) {
      values.pipe(target.loose);
      for (const part of [target.keys, target.shape]) values.taint(part);
      this.decide([values], target.fails);
    }
  }
}
