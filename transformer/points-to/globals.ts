// Decides what a run may assume of state from outside it. A global keeps its initialiser only if the
// index finds nothing that assigns it, or that changes anything reachable from it.
import { UNKNOWN } from "../../runtime/data-type.js";
import { unsupported } from "../ir/build.js";
import type { Definition } from "../ir/definition.js";
import { declaredFieldId, fieldId, parseReceiverId, staticFieldId } from "../ir/ids.js";
import type { Expr, GlobalId, Span } from "../ir/nodes.js";
import type { Global, Mark, Place, Program, Step } from "../ir/program.js";
import { modelAt } from "../models/format.js";
import { type Analysis, type Change, ancestry } from "./analysis.js";
import { exposedThings, exposesFunction, exposesPromised, exposureOf } from "./exposed.js";
import { PRIVATE, type Thing } from "./graph.js";
import { keptBy, keyExpr, keyOf } from "./heap.js";
import { layoutOf, listed, plain } from "./layout.js";

function reconfigured({ span }: Definition, { file, line }: Span): Expr {
  const construct = `${modelAt(span)}, since ${file}:${line} may reconfigure the library, or put code into it`;
  return unsupported(construct, "Leave the library as it is, and call a function of your own.", span);
}

const mayHaveAccessor = (holder: Thing, key: string): boolean => !!holder.isExotic && !key.startsWith(PRIVATE);

/** The global as the field `key` of one of `holders`. */
export const asFieldOf = (global: Global, holders: Thing[], key: string): Global => ({
  ...global,
  ...(!key.startsWith(PRIVATE) && { key }),
  ...(holders.some((holder) => mayHaveAccessor(holder, key)) && { mayBeAccessor: true }),
});

/** What the door lets a run assume, where the index alone does not. */
export interface Injector {
  /** A global that exists only for injection, or an entry's `this`. */
  decide(id: GlobalId): Global | undefined;
  /** What may be injected in a variable that nothing assigns, or that holds only objects of libraries. */
  placeOf(definition: Definition, things: readonly Thing[], isAssigned: boolean): Place | undefined;
  /** Whether a variable may hold more than its initialiser shows, as when a container or `globalThis` gave it. */
  isSupplied(definition: Definition, things: readonly Thing[]): boolean;
  /** For a class that has escaped. Nothing if the door cannot check it. */
  held(id: GlobalId, made: Thing): Global["held"];
  /** How the door reads a variable that should hold data, and how it knows a class. */
  stepToData(definition: Definition): Step | undefined;
  markOfClass(id: GlobalId): Mark | undefined;
  /** How it knows what the initialiser of a field, or of a factory's variable, made. */
  firstOf(id: GlobalId, reach: Mark["reach"]): Mark | undefined;
}

export class Globals implements Program {
  private readonly decided = new Map<GlobalId, Global>();
  private readonly injector?: Injector;
  private exposed?: Set<Thing>;

  constructor(
    readonly definition: (id: GlobalId) => Definition | undefined,
    /** Built on first use. */
    readonly index: () => Analysis,
    makeInjector?: (globals: Globals) => Injector,
  ) {
    this.injector = makeInjector?.(this);
  }

  /** Records a global that is decided together with the object that it is a field of. */
  add(global: Global): GlobalId {
    this.decided.set(global.id, global);
    return global.id;
  }

  global(id: GlobalId): Global {
    // A field is decided with its object. A cached proof may ask for the field first.
    const [holder] = id.split("::@field::");
    if (holder !== id && !this.decided.has(id)) this.global(holder!);
    if (!this.decided.has(id)) this.decided.set(id, this.decide(id));
    return this.decided.get(id)!;
  }

  private decide(id: GlobalId): Global {
    const special = this.injector?.decide(id);
    if (special) return special;
    const receiver = parseReceiverId(id);
    const definition = this.definition(receiver?.owner ?? id);
    if (!definition) throw new Error(`A package uses ${id}, which has no summary. Rebuild both packages.`);
    if (receiver) {
      const init = this.receiver(definition, id, receiver.isStatic);
      const receiverOf = receiver.isStatic ? this.injector?.markOfClass(receiver.owner) : undefined;
      return { ...this.constant({ ...definition, id, name: "this", type: UNKNOWN }, init), receiverOf };
    }
    if (definition.staticOf) return this.staticField(definition, definition.staticOf);
    const { init, isOuter } = definition;
    // Layers' policies are calls, not a variable.
    if (init && id.endsWith("#@policies")) return this.constant(definition, init);

    const index = this.index();
    const patched = index.heap.reconfigured.get(modelAt(definition.span) ?? "");
    if (patched && init?.kind === "function") return this.constant(definition, reconfigured(definition, patched));
    const variable = index.known(id);
    if (!variable) return this.arbitrary(definition, {}, [index.heap.unknown], false);
    const { things } = variable.cell;
    const injected = (change: Change): Global => {
      const global = this.arbitrary(definition, change, things);
      const place = !global.inert && this.injector?.placeOf(definition, things, variable.assignedAt !== undefined);
      return place ? { ...global, place } : global;
    };
    if (variable.assignedAt || !init) return injected({ at: variable.assignedAt });
    const made = this.classOf(id);
    if (made && (made.parts!.id === id || init.kind === "class")) return this.ofClass(definition, made);
    const change = this.valueChange(init, things, isOuter);
    if (!change) {
      const supplied = this.injector?.isSupplied(definition, things) && injected({});
      return supplied && supplied.place ? supplied : this.constant(definition, init, things);
    }
    const instance = !isOuter && this.topLevelInstance(definition, init, things, () => injected(change));
    return instance ? this.constant(definition, instance) : injected(change);
  }

  private ofClass(definition: Definition, made: Thing): Global {
    const held = made.escapedAt && this.injector?.held(definition.id, made);
    const change = made.escapedAt && !held ? { at: made.escapedAt } : this.classChange(made, definition.id);
    if (change) return this.arbitrary(definition, change, [made]);
    const { prototype, instances, classes } = made.parts!;
    const isLocked = [prototype, ...instances.things, ...classes.things].some((each) => each.isLocked);
    return {
      ...this.constant(definition, definition.init!, [made]),
      ...(held && { held }),
      ...(isLocked && { isLocked }),
    };
  }

  /** A function that is a whole initialiser captures nothing: all that it mentions are globals. */
  valueChange(init: Expr, things: Iterable<Thing>, isStrict: boolean): Change | undefined {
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
    const at = [...made.writes].find(([key]) => !isField(key))?.[1];
    if (at) return { at };
    const methods = [made, prototype].flatMap((holder) =>
      [...holder.declares].flatMap(([key, { as }]) =>
        as === "value" ? [...index.heap.field(holder, key).things] : [],
      ),
    );
    const change =
      index.changeOf(prototype, prototype.handedAt ?? null) ??
      methods.map((thing) => index.changeOf(thing)).find((each) => each);
    // A parent that the evaluator cannot read fails there, with a better message.
    return change ?? index.changeIn([...made.inherits!.things].filter(({ kind }) => kind !== "unknown"));
  }

  private staticField(definition: Definition, { owner, key: keyNode }: NonNullable<Definition["staticOf"]>): Global {
    const index = this.index();
    const made = this.classOf(owner);
    const key = keyOf(keyNode);
    if (key === undefined) return this.arbitrary(definition, {}, [], false);
    if (!made) return asFieldOf(this.arbitrary(definition, {}, [], false), [], key);
    const classes = [...made.parts!.classes.things];
    const values = this.valuesOf(classes, key);
    const isKept = keptBy(made, "held").includes(key);
    const at = classes
      .map((each) => (isKept ? index.reassignmentOf(each, key) : index.writeTo(each, key)))
      .find((span) => span);
    const { init } = definition;
    const change =
      at || !init
        ? { at }
        : this.valueChange(
            init,
            isKept ? index.heap.field(made, key).things : this.valuesOf([made], key),
            definition.isOuter,
          );
    const decided = change ? this.arbitrary(definition, change, values) : this.constant(definition, init!, values);
    return asFieldOf(decided, classes, key);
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
  private topLevelInstance(
    definition: Definition,
    init: Expr,
    things: readonly Thing[],
    injected: () => Global,
  ): Expr | undefined {
    const [instance, other] = things;
    if (instance?.kind !== "instance" || other) return undefined;
    // None of its members is known any more, unless the door checks them.
    if (instance.escapedAt && injected().place) return undefined;
    if (init.kind === "global" && this.definition(init.id)?.init?.kind === "new") {
      return this.global(init.id).init?.kind === "outsideInstance" ? init : undefined;
    }
    const made = instance.owner!;
    if (init.kind !== "new" || init.callee.kind !== "global" || init.callee.id !== made.parts!.id) return undefined;
    if (ancestry(made).some(({ parts }) => !parts)) return undefined;
    // The object as it was made. Only fields that nothing changes are read from it.
    const original = this.constant({ ...definition, id: fieldId(definition.id, "@original"), type: UNKNOWN }, init);
    const checked = (): GlobalId | undefined => {
      const global = injected();
      return global.place && this.add({ ...global, id: fieldId(definition.id, "@checked") });
    };
    return this.instance(definition, definition.id, init.callee, made, [instance], {
      original: this.add(original),
      checked,
    });
  }

  /** An object of the class `made`, which may be any of `instances`. */
  private instance(
    holder: Definition,
    id: GlobalId,
    of: Expr,
    made: Thing,
    instances: Thing[],
    topLevel?: { original: GlobalId; checked(): GlobalId | undefined },
  ): Expr {
    const index = this.index();
    const { span } = holder;
    const changeAt = (key: string): Span | undefined =>
      instances.map((each) => index.writeTo(each, key)).find((at) => at);
    const layout = layoutOf(made, instances, changeAt);
    const fields = layout.fields.map(({ key, declarer, setAt, isFirst }) => {
      const field = this.field(
        id,
        key,
        declarer.parts!.id ?? (declarer === made && of.kind === "global" ? of.id : ""),
        holder,
      );
      const from = (object: GlobalId): Expr => ({
        kind: "get",
        object: { kind: "global", id: object, span },
        key: keyExpr(key, span),
        span,
      });
      const values = this.valuesOf(instances, key);
      const init = (isFirst ? field.init : undefined) ?? (topLevel && from(topLevel.original));
      const at = changeAt(key);
      // In an initialiser, `this` is an entry's `this`, which a top-level instance is not.
      const change =
        at || !init
          ? { at: at ?? setAt }
          : topLevel
            ? index.changeIn(values)
            : this.valueChange(init, values, holder.isOuter);
      const decided = change ? this.arbitrary(field, change, values) : this.constant(field, init!, values);
      // A dependency with state of its own.
      const checked = change && !at && !decided.inert && topLevel?.checked();
      const global = asFieldOf(checked ? { ...decided, init: from(checked) } : decided, instances, key);
      return { key: keyExpr(key, span), global: this.add(global) };
    });
    return { kind: "outsideInstance", of, isStatic: false, fields, overridden: listed(layout.overridden), span };
  }

  /** The field `key` of the object `id`, as the class `declarer` has it. */
  field(id: GlobalId, key: string, declarer: GlobalId, holder: Definition): Definition {
    const source = this.definition(declaredFieldId(declarer, plain(key))) ?? {
      ...holder,
      init: undefined,
      type: UNKNOWN,
    };
    return { ...source, id: fieldId(id, plain(key)), name: plain(key).split(" ")[0]! };
  }

  classOf(id: GlobalId): Thing | undefined {
    const variable = this.index().known(id);
    const [only, other] = variable?.cell.things ?? [];
    return only?.parts && !other && !variable?.assignedAt ? only : undefined;
  }

  valuesOf(holders: Thing[], key: string): Thing[] {
    const { unknown } = this.index().heap;
    return holders.flatMap((holder) => [
      ...(holder.fields.get(key)?.things ?? []),
      ...(mayHaveAccessor(holder, key) ? [holder] : []),
      ...(key.startsWith(PRIVATE)
        ? holder.escapedAt && unknown.writes.has(key)
          ? [unknown]
          : []
        : holder.loose.things),
    ]);
  }

  arbitrary(definition: Definition, { at }: Change, things: Iterable<Thing>, isTracked = true): Global {
    const global = { ...this.describe(definition, isTracked ? things : undefined), ...(at && { changedAt: at }) };
    // The index knows it for data only as far as the program goes, and a caller may hand the program anything.
    const isVariable = definition.staticOf !== undefined || !definition.id.includes("::");
    const holdsObjects = [...things].some(({ kind }) => kind !== "primitive");
    const isAssignable = definition.staticOf !== undefined || definition.isExportedVariable;
    const isOpen = global.inert && !global.data && isVariable && (holdsObjects || isAssignable);
    return isOpen ? { ...global, data: { step: this.injector?.stepToData(definition) } } : global;
  }

  /** `inert` matters even here: the evaluator falls back on it if it cannot evaluate `init`. */
  constant(definition: Definition, init: Expr, things?: Iterable<Thing>): Global {
    const global = this.describe(definition, things);
    if (!things) return { ...global, init };
    const open = this.exposedThings();
    if (!global.trusted && exposesPromised(things, open)) return global;
    const exposed = this.exposureOf(things);
    const first = definition.isOuter && exposed && this.injector?.firstOf(definition.id, exposed);
    return {
      ...global,
      init,
      ...(first && { checked: { step: { kind: "variable", name: definition.name }, first } }),
      ...(exposed && { exposed }),
      ...(exposesFunction(things, open) && { exposesFunction: true }),
    };
  }

  exposureOf(things: Iterable<Thing>): Global["exposed"] {
    return exposureOf(things, this.exposedThings());
  }

  private exposedThings(): Set<Thing> {
    return (this.exposed ??= exposedThings(this.index()));
  }

  private describe(definition: Definition, things: Iterable<Thing> | undefined): Global {
    const { id, name, trusted, span, type, effects, isOuter, isExportedVariable } = definition;
    const inert = things !== undefined && this.index().isInert(things, type);
    const data = inert === "believed" && { step: this.injector?.stepToData(definition), isBelieved: true };
    return {
      ...{ id, name, trusted, type, inert: inert !== false, span },
      ...(data && { data }),
      ...(effects && { effects }),
      ...(isExportedVariable && { isExportedVariable }),
      ...(isOuter && { perHolder: "variable" }),
    };
  }
}
