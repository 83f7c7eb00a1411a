// Decides what a run may assume of state from outside it. A global keeps its initialiser only if the
// index finds nothing that assigns it, or that changes anything reachable from it.
import type { DataType } from "../../../runtime/data-type.js";
import type { Expr, GlobalId, OutsideInstance, Span } from "../../ir/nodes.js";
import type { Global, Program } from "../../ir/program.js";
import { declaredFieldId, fieldId, parseReceiverId, staticFieldId } from "../ids.js";
import { type Analysis, type Change, ancestry } from "./analysis.js";
import type { Definition } from "./definition.js";
import { PRIVATE, type Thing } from "./graph.js";
import { keyExpr, keyOf } from "./heap.js";

const UNKNOWN: DataType = { kind: "unknown" };

export class Globals implements Program {
  private readonly decided = new Map<GlobalId, Global>();

  constructor(
    private readonly definition: (id: GlobalId) => Definition | undefined,
    /** Built on first use. */
    private readonly index: () => Analysis,
  ) {}

  global(id: GlobalId): Global {
    // A field is decided with its object. A cached proof may ask for the field first.
    const [holder] = id.split("::@field::");
    if (holder !== id && !this.decided.has(id)) this.global(holder!);
    if (!this.decided.has(id)) this.decided.set(id, this.decide(id));
    return this.decided.get(id)!;
  }

  private decide(id: GlobalId): Global {
    const receiver = parseReceiverId(id);
    const definition = this.definition(receiver?.owner ?? id);
    if (!definition) throw new Error(`A package uses ${id}, which has no summary. Rebuild both packages.`);
    if (receiver) {
      const init = this.receiver(definition, id, receiver.isStatic);
      return this.constant({ ...definition, id, name: "this", type: UNKNOWN }, init);
    }
    if (definition.staticOf) return this.staticField(definition, definition.staticOf);
    const { init, isOuter } = definition;
    // Layers' policies are calls, not a variable.
    if (init && id.endsWith("#@policies")) return this.constant(definition, init);

    const index = this.index();
    const variable = index.known(id);
    if (!variable) return this.arbitrary(definition, {}, [index.heap.unknown], false);
    const { things } = variable.cell;
    if (variable.assignedAt || !init) return this.arbitrary(definition, { at: variable.assignedAt }, things);
    const made = this.classOf(id);
    const isClass = made && (made.parts!.id === id || init.kind === "class");
    const change = isClass ? this.classChange(made, id) : this.valueChange(init, things, isOuter);
    if (!change) return this.constant(definition, init, things);
    const instance = !isOuter && this.topLevelInstance(definition, init, things);
    return instance ? this.constant(definition, instance) : this.arbitrary(definition, change, things);
  }

  /** A function that is a whole initialiser captures nothing: all that it mentions are globals. */
  private valueChange(init: Expr, things: Iterable<Thing>, isStrict: boolean): Change | undefined {
    const index = this.index();
    const isGuaranteed = init.kind === "call" && init.callee.kind === "api" && init.callee.name === "guaranteed";
    if ((isGuaranteed ? init.args[1] : init)?.kind !== "function") return index.changeIn(things, isStrict);
    const changeOf = (thing: Thing): Change | undefined =>
      index.changeOf(thing) ?? (isStrict && thing.builds.size > 0 ? {} : index.changeIn(thing.all.things, isStrict));
    return [...things].map(changeOf).find((change) => change);
  }

  /** Its static fields are globals of their own, so writes to those do not count. */
  private classChange(made: Thing, id: GlobalId): Change | undefined {
    const index = this.index();
    const { prototype } = made.parts!;
    const isField = (key?: string): boolean =>
      key !== undefined && this.definition(staticFieldId(id, plain(key))) !== undefined;
    const at = made.escapedAt ?? [...made.writes].find(([key]) => !isField(key))?.[1];
    if (at) return { at };
    const methods = [made, prototype].flatMap((holder) =>
      [...holder.declares].flatMap(([key, { as }]) =>
        as === "value" ? [...index.heap.field(holder, key).things] : [],
      ),
    );
    const change = [prototype, ...methods].map((thing) => index.changeOf(thing)).find((each) => each);
    // A parent that the evaluator cannot read fails there, with a better message.
    return change ?? index.changeIn([...made.inherits!.things].filter(({ kind }) => kind !== "unknown"));
  }

  private staticField(definition: Definition, { owner, key: keyNode }: NonNullable<Definition["staticOf"]>): Global {
    const index = this.index();
    const made = this.classOf(owner);
    const key = keyOf(keyNode);
    if (!made || key === undefined) return this.arbitrary(definition, {}, [], false);
    const classes = [...made.parts!.classes.things];
    const values = this.valuesOf(classes, key);
    const at = classes.map((each) => index.writeTo(each, key)).find((span) => span);
    const { init } = definition;
    const change = at || !init ? { at } : this.valueChange(init, this.valuesOf([made], key), definition.isOuter);
    return change ? this.arbitrary(definition, change, values) : this.constant(definition, init!, values);
  }

  private receiver(owner: Definition, id: GlobalId, isStatic: boolean): Expr {
    const made = this.classOf(owner.id);
    const { span } = owner;
    if (!made) {
      const instead = "Declare the class once, with `class` or `const`, and do not assign to its name.";
      return { kind: "unsupported", construct: "the `this` of a class that can be replaced", instead, span };
    }
    const of: Expr = { kind: "global", id: owner.id, span };
    if (!isStatic) return this.instance(owner, id, of, made, [...made.parts!.instances.things]);

    // A subclass has properties of its own, which hide those of `of`.
    const overridden = new Map<string, Span>();
    for (const subclass of made.parts!.classes.things) {
      if (subclass === made) continue;
      const own = [...subclass.builds.keys()];
      const anyKey = subclass.escapedAt ?? subclass.writes.get(undefined) ?? subclass.declares.get(undefined)?.span;
      const inherited = ancestry(made).flatMap((each) => [...each.fields.keys(), ...each.declares.keys()]);
      for (const key of [
        ...own,
        ...subclass.declares.keys(),
        ...subclass.writes.keys(),
        ...(anyKey ? inherited : []),
      ]) {
        const by =
          subclass.declares.get(key)?.span ?? subclass.writes.get(key) ?? subclass.builds.get(key) ?? anyKey ?? span;
        if (key !== undefined) overridden.set(key, by);
      }
    }
    return { kind: "outsideInstance", of, isStatic, fields: [], overridden: listed(overridden), span };
  }

  /** `const mailer = new Mailer()`, where the class keeps state; or another name for one. */
  private topLevelInstance(definition: Definition, init: Expr, things: readonly Thing[]): Expr | undefined {
    const [instance, other] = things;
    if (instance?.kind !== "instance" || other) return undefined;
    if (init.kind === "global" && this.definition(init.id)?.init?.kind === "new") {
      return this.global(init.id).init?.kind === "outsideInstance" ? init : undefined;
    }
    const made = instance.owner!;
    if (init.kind !== "new" || init.callee.kind !== "global" || init.callee.id !== made.parts!.id) return undefined;
    if (ancestry(made).some(({ parts }) => !parts)) return undefined;
    // The object as it was made. Only fields that nothing changes are read from it.
    const original = this.constant({ ...definition, id: fieldId(definition.id, "@original"), type: UNKNOWN }, init);
    this.decided.set(original.id, original);
    return this.instance(definition, definition.id, init.callee, made, [instance], original.id);
  }

  /** An object of the class `made`, which may be any of `instances`. */
  private instance(
    holder: Definition,
    id: GlobalId,
    of: Expr,
    made: Thing,
    instances: Thing[],
    original?: GlobalId,
  ): Expr {
    const index = this.index();
    const { span } = holder;
    const chain = ancestry(made).filter(({ parts }) => parts);
    const subclasses = [...new Set(instances.flatMap(({ owner }) => ancestry(owner!)))].filter(
      (each) => each.parts && !chain.includes(each),
    );
    const members = new Map(chain.toReversed().flatMap(({ parts }) => [...parts!.prototype.declares]));
    const declared = [...chain, ...subclasses].flatMap(({ parts }) => [...parts!.instance.declares.keys()]);
    const written = instances.flatMap(({ writes, builds }) => [...builds.keys(), ...writes.keys()]);
    const changeAt = (key: string): Span | undefined =>
      instances.map((each) => index.writeTo(each, key)).find((at) => at);
    const builtAt = (key: string): Span | undefined =>
      instances
        .map(({ builds }) => builds.get(key) ?? (key.startsWith(PRIVATE) ? undefined : builds.get(undefined)))
        .find((at) => at);
    const redeclaredAt = (key: string, classes: Thing[], part: "instance" | "prototype"): Span | undefined => {
      const keys = key.startsWith(PRIVATE) ? [key] : [key, undefined];
      const holders = classes.map(({ parts }) => parts![part]);
      const found = holders.flatMap((each) =>
        keys.map((name) => each.declares.get(name)?.span ?? (part === "prototype" ? each.writes.get(name) : undefined)),
      );
      return found.find((at) => at);
    };

    const overridden = new Map<string, Span>();
    const added = subclasses.flatMap(({ parts }) => [
      ...parts!.prototype.declares.keys(),
      ...parts!.prototype.writes.keys(),
    ]);
    for (const key of new Set([...members.keys(), ...added])) {
      if (key === undefined) continue;
      // Assigning to a setter calls it, and replaces nothing.
      const isSetter = members.get(key)?.as === "setter";
      const assigned = isSetter ? changeAt("") : (changeAt(key) ?? builtAt(key));
      const by =
        redeclaredAt(key, subclasses, "prototype") ??
        redeclaredAt(key, [...chain, ...subclasses], "instance") ??
        assigned;
      if (by) overridden.set(key, by);
    }

    const keys = [...new Set([...declared, ...written])]
      .filter((key) => key !== undefined)
      .filter((key) => !members.has(key) && !overridden.has(key));
    const fields = keys.sort().map((key) => {
      const declarer = chain.find(({ parts }) => parts!.instance.declares.has(key)) ?? made;
      const ownerId = declarer.parts!.id ?? (declarer === made && of.kind === "global" ? of.id : "");
      const source = this.definition(declaredFieldId(ownerId, plain(key)));
      const base = source ?? { ...holder, init: undefined, type: UNKNOWN };
      const field = { ...base, id: fieldId(id, plain(key)), name: plain(key).split(" ")[0]! };
      const values = this.valuesOf(instances, key);
      const isComputed = chain.some(({ parts }) => parts!.instance.declares.has(undefined));
      const setAt = builtAt(key) ?? redeclaredAt(key, subclasses, "instance");
      const first = setAt || isComputed ? undefined : field.init;
      const init: Expr | undefined =
        first ??
        (original
          ? { kind: "get", object: { kind: "global", id: original, span }, key: keyExpr(key, span), span }
          : undefined);
      const at = changeAt(key);
      // In an initialiser, `this` is an entry's `this`, which a top-level instance is not.
      const change =
        at || !init
          ? { at: at ?? setAt }
          : original
            ? index.changeIn(values)
            : this.valueChange(init, values, holder.isOuter);
      const decided = change ? this.arbitrary(field, change, values) : this.constant(field, init!, values);
      this.decided.set(field.id, change && !at ? { ...decided, neverReassigned: true } : decided);
      return { key: keyExpr(key, span), global: field.id };
    });
    return { kind: "outsideInstance", of, isStatic: false, fields, overridden: listed(overridden), span };
  }

  private classOf(id: GlobalId): Thing | undefined {
    const variable = this.index().known(id);
    const [only, other] = variable?.cell.things ?? [];
    return only?.parts && !other && !variable?.assignedAt ? only : undefined;
  }

  private valuesOf(holders: Thing[], key: string): Thing[] {
    const { unknown } = this.index().heap;
    return holders.flatMap((holder) => [
      ...(holder.fields.get(key)?.things ?? []),
      ...(key.startsWith(PRIVATE)
        ? holder.escapedAt && unknown.writes.has(key)
          ? [unknown]
          : []
        : holder.loose.things),
    ]);
  }

  private arbitrary(definition: Definition, { at }: Change, things: Iterable<Thing>, isTracked = true): Global {
    return { ...this.describe(definition, isTracked ? things : undefined), ...(at && { changedAt: at }) };
  }

  /** `inert` matters even here: the evaluator falls back on it if it cannot evaluate `init`. */
  private constant(definition: Definition, init: Expr, things?: Iterable<Thing>): Global {
    return { ...this.describe(definition, things), init };
  }

  private describe({ id, name, trusted, span, type }: Definition, things: Iterable<Thing> | undefined): Global {
    return { id, name, trusted, type, inert: things !== undefined && this.index().isInert(things, type), span };
  }
}

/** A key as it stands in ids. */
function plain(key: string): string {
  return key.startsWith(PRIVATE) ? key.slice(PRIVATE.length) : key;
}

function listed(overridden: Map<string, Span>): OutsideInstance["overridden"] {
  return [...overridden].map(([key, by]) => ({ key: keyExpr(key, by), by }));
}
