// What a call may run, and what it may give back.
//
// Sound because a built-in is taken to do all that any harmless one does: to call each function that it is given, on
// anything that it is given or that those return, and to give back any of that.
import * as builtins from "./allowlist.js";
import { COMPILED, COMPILER, Objects, UNREAD } from "./objects.js";
import { Cell, Holder, type Site, type Thing, union } from "./things.js";

export interface Call {
  site: Site;
  self: Cell;
  /** The arguments before the first spread, and all from there on. */
  listed: Cell[];
  spread: Cell;
  result: Cell;
  /** What a client may give besides plain data. */
  entities?: Cell;
  /** Once a built-in is called: a collection of all that it has, and what it calls back. */
  builtin?: { box: Holder; callbacks: Cell };
}

const from = ({ listed, spread }: Call, start: number): Cell => union(...listed.slice(start), spread);

export abstract class Calls extends Objects {
  /** The calls of a method of what an effect throws, unless built-in data or a class that is met has one of the name. */
  protected readonly blind = new Set<Site>();

  call(site: Site, callees: Cell, self: Cell, args: Cell): Cell {
    return this.dispatch(callees, { site, self, listed: [], spread: args, result: new Cell() });
  }

  dispatch(callees: Cell, call: Call): Cell {
    callees.watch((callee) => this.callThing(callee, call));
    return call.result;
  }

  private callThing(callee: Thing, call: Call): unknown {
    const { site, self, result } = call;
    if (callee instanceof Holder && callee.activate) {
      const own = callee.activate(site);
      own.params.forEach((param, index) => (call.listed[index] ?? call.spread).pipe(param));
      return [from(call, own.params.length).pipe(own.rest), self.pipe(own.self), own.result.pipe(result)];
    }
    const args = from(call, 0);
    switch (this.touch(site, callee).kind) {
      case "collection":
        // It may stand for the `resolve` of a promise, or for a method of data that has no name here.
        if (callee !== this.data) args.pipe((callee as Holder).loose, ({ kind }) => kind !== "thrown");
        return this.callBuiltin({ kind: "method", name: "resolve" }, call);
      case "builtin":
      case "method":
        return this.callBuiltin(callee, call);
      case "guaranteed":
        return (call.listed[1] ?? args).pipe(result);
      case "effect": {
        // Its arguments are cloned. A scope calls one back, with a client or with data.
        const given = union(new Cell(callee, this.data), call.entities ?? new Cell());
        const callbacks = args.pipe(new Cell(), ({ kind }) => kind === "function");
        if (site.inRun) this.expose(site, args, "inspect");
        return union(given, site.inRun ? this.call(site, callbacks, self, given) : given).pipe(result);
      }
      case "unread":
        this.expose(site, union(self, args), "hand over");
        return result.add(UNREAD);
      case "thrown":
        return this.doubt({ ...site }, (callee as { name?: string }).name);
      case "compiler":
        return result.add(COMPILED);
      case "compiled":
        return this.refuse(site, "what may be text that has been turned into code", "Call a function by its name.");
      case "ambient":
        // While a module loads, it may do anything to what it is given.
        args.watch((each) => each instanceof Holder && each !== this.data && each.loose.add(callee));
        return result.add(callee);
    }
    return undefined;
  }

  private doubt(site: Site, name = ""): void {
    const met = this.thrown.pipe(new Cell(this.data), ({ kind }) => kind !== "thrown" && kind !== "collection");
    this.blind.add(site);
    this.read(site, met, name).watch((method) => method !== this.data && this.blind.delete(site));
  }

  private callBuiltin({ kind, name: path }: { kind: string; name?: string }, call: Call): unknown {
    const { site, self, result } = call;
    const is = (names: RegExp): boolean => path === undefined || names.test(path.replace(/^.*\./, ""));
    const isNamed = (names: RegExp): boolean => path !== undefined && is(names);
    if (path === "Function" || isNamed(builtins.REFLECTIVE)) return this.touch(site, this.builtin(`${path}()`));
    const isLibrary = path?.startsWith(builtins.LIBRARY);
    if (isLibrary || isNamed(/^set(Timeout|Immediate)$/))
      result.add(this.builtin(isLibrary ? builtins.LIBRARY : "Timer"));

    const relays = kind === "builtin" ? builtins.RELAYS.test(path!) : path !== "resolve";
    const args = from(call, 0).pipe(new Cell(), (each) => relays || each.kind !== "thrown");
    const { box, callbacks } = this.boxOf(call);
    if (isNamed(/^(then|catch)$/))
      this.call(site, from(call, path!.endsWith("then") ? 1 : 0), this.justData, this.thrown).pipe(box.loose);
    const first = call.listed[0] ?? args;
    // A harmless built-in comes out as any other, and a schema that parses `process.env` gives a copy.
    const isOwn = ({ kind }: Thing): boolean => kind !== "builtin" && kind !== "method";
    union(self, args).pipe(box.loose, isOwn);
    const relayed = (each: Thing, name: string): Thing => (builtins.MIXED.test(name) ? each : this.method(undefined));
    if (!isLibrary) args.watch((each) => each.kind === "builtin" && box.loose.add(relayed(each, each.name!)));
    if (path === builtins.PATH_FOLLOWER)
      from(call, 1).watch(({ kind }) => kind === "collection" && box.loose.add(COMPILER));
    if (is(builtins.CALLS_RECEIVER)) self.pipe(callbacks, ({ kind }) => kind !== "collection");
    if (!isNamed(builtins.KEEPS)) {
      args.pipe(callbacks, ({ kind }) => !["collection", "method", "compiler", "thrown"].includes(kind));
      // Text that is compiled can only be run if the result comes back.
      for (const [index, names] of builtins.GIVES_BACK.entries())
        if (is(names)) (call.listed[index] ?? call.spread).pipe(callbacks, (each) => each === COMPILER);
      if (kind === "builtin" || path === undefined)
        union(this.contents(site, args), this.unwrap(site, args, "iterate")).pipe(box.loose);
      if (!isNamed(builtins.CALLS_RECEIVER)) this.runGetters(site, args).pipe(box.loose);
    }
    if (builtins.INSPECTS.test(path ?? "")) this.expose(site, args, "search");
    const isCode = ({ kind }: Thing): boolean => kind === "function";
    if (builtins.CALLS_INTO.test(path ?? "")) this.read(site, args, undefined).pipe(callbacks, isCode);
    if (isNamed(/^toLocaleString$/)) this.read(site, box.loose, "toLocaleString").pipe(callbacks, isCode);
    const isCollection = ({ kind }: Thing): boolean => kind === "collection";
    if (is(builtins.STORES)) this.write(site, self.pipe(new Cell(), isCollection), "0", args);
    if (isNamed(/^assign$/)) this.write(site, first, undefined, this.contents(site, from(call, 1)));
    if (isNamed(/^setPrototypeOf$/)) this.write(site, first, "__proto__", from(call, 1));
    return isNamed(/^create$/) && first.pipe(box.parents);
  }

  /** Everything that goes into a built-in may be converted, awaited and come out, alone or in a new collection. */
  private boxOf(call: Call): NonNullable<Call["builtin"]> {
    if (call.builtin) return call.builtin;
    const { box, callbacks } = (call.builtin = { box: new Holder("collection"), callbacks: new Cell() });
    const mix = this.unwrap(call.site, new Cell(box, this.data), "await").pipe(box.loose);
    this.expose(call.site, mix, "convert");
    mix.pipe(call.result);
    this.dispatch(callbacks, { ...call, self: mix, listed: [], spread: mix, result: mix, entities: undefined });
    return call.builtin;
  }
}
