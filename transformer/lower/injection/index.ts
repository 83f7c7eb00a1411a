// Injection: the globals whose values the door checks, and what may be in each.
//
// Sound because a place is believed only if the program does not reassign it, so that it holds for the whole run what
// the door found there; and a field keeps its initialiser only if, besides, nothing changes what that made.
import type * as TS from "typescript";
import { literal } from "../../ir/build.js";
import type { Definition } from "../../ir/definition.js";
import { declaredFieldId, fieldId, instanceId, parseReceiverId } from "../../ir/ids.js";
import type { Expr, GlobalId, OutsideField, Span } from "../../ir/nodes.js";
import type { Candidate, Global, Mark, Place, Step } from "../../ir/program.js";
import { ancestry } from "../../points-to/analysis.js";
import { asFieldOf, type Globals, type Injector } from "../../points-to/globals.js";
import { PRIVATE, spanOf, SYMBOL, type Thing } from "../../points-to/graph.js";
import { keptBy, keyExpr } from "../../points-to/heap.js";
import { layoutOf, listed, plain } from "../../points-to/layout.js";
import { ts } from "../../typescript.js";
import { fieldsOf, lineageOf } from "../classes.js";
import { foreignDecorators } from "../decorators.js";
import { classOf, type ParameterPlace, type Project } from "../project.js";
import * as syntax from "../syntax.js";
import { declaredType, getterOf } from "../types.js";
import { Candidates, isGlobalSlot, libraryOf, type Subject } from "./candidates.js";
import { Catalogue } from "./catalogue.js";
import { isCallable } from "./code-types.js";
import { libraryWithin } from "./containers.js";
import { stepToData } from "./data-steps.js";
import { isMethod, methodPlace } from "./parameters.js";
import { providedTo } from "./providers.js";
import { isMarkable, markableAt, markOf, ordinalId } from "./sources.js";

/** How deep plain objects may nest in one place. */
const MAX_RECORD_DEPTH = 4;

const ABSENT: Candidate = { kind: "absent" };

export class Injection implements Injector {
  private readonly catalogue: Catalogue;
  private readonly candidates: Candidates;
  private readonly checker: TS.TypeChecker;

  constructor(
    private readonly project: Project,
    private readonly globals: Globals,
  ) {
    this.checker = project.checker;
    this.catalogue = new Catalogue(project, globals.index);
    this.candidates = new Candidates(project, globals.index, this.catalogue);
  }

  decide(id: GlobalId): Global | undefined {
    const parameter = this.project.parameterPlaces.get(id);
    if (parameter) return this.parameter(id, parameter);
    const receiver = parseReceiverId(id);
    const owner =
      receiver && !receiver.isStatic
        ? receiver.owner
        : id.endsWith(instanceId(""))
          ? id.slice(0, -instanceId("").length)
          : undefined;
    const definition = owner === undefined ? undefined : this.globals.definition(owner);
    const [node, made] = definition ? [this.classAt(definition.id), this.globals.classOf(definition.id)] : [];
    if (!definition || !node || !made) return undefined;
    const self = { ...definition, id, name: receiver ? "this" : definition.name, type: { kind: "unknown" } } as const;
    if (!receiver) return { ...this.globals.constant(self, this.instance(self, node, made)), perHolder: "field" };
    const place: Place = { step: { kind: "variable", name: "this" }, candidates: this.receivers(node, made) };
    return { ...this.globals.arbitrary(self, {}, [made]), place, perHolder: "variable" };
  }

  placeOf(definition: Definition, things: readonly Thing[], isAssigned: boolean): Place | undefined {
    const subject = this.subjectOf(definition);
    if (!subject || (definition.trusted && !things.some(isGlobalSlot))) return undefined;
    const step = isAssigned ? undefined : this.stepTo(definition);
    const place = this.place(definition, subject, things, step);
    // A module's variable is better explained by what changes it.
    return definition.isOuter || place?.candidates.every(({ kind }) => kind !== "unreadable") ? place : undefined;
  }

  isSupplied(definition: Definition, things: readonly Thing[]): boolean {
    if (things.some(isGlobalSlot)) return true;
    const type = things.some(({ kind }) => kind === "unread") && this.subjectOf(definition)?.type;
    return !!type && this.catalogue.classes(type).length > 0;
  }

  held(id: GlobalId, made: Thing): Global["held"] {
    const node = this.classAt(id);
    if (!node) return undefined;
    // A class that was written for a framework is given to it on purpose.
    const isDecorated = lineageOf(this.project, node).some(
      (each) => foreignDecorators(this.project, each, true).length > 0,
    );
    const isManaged = isDecorated || ancestry(made).some(({ kind }) => kind === "unread");
    return made.unreadAt && !isManaged ? undefined : markOf(this.project, node);
  }

  stepToData(definition: Definition): Step | undefined {
    return stepToData(this.project, definition);
  }

  markOfClass(id: GlobalId): Mark | undefined {
    const node = this.classAt(id);
    return node && markOf(this.project, node);
  }

  firstOf(id: GlobalId, reach: Mark["reach"]): Mark | undefined {
    const node = this.project.origins.get(id)?.declaration as TS.VariableDeclaration | undefined;
    if (!node?.initializer || !isMarkable(this.project, node.getSourceFile())) return undefined;
    const isWhole = ts.isPropertyDeclaration(node) || (ts.isVariableDeclaration(node) && ts.isIdentifier(node.name));
    const span = this.project.files.span(node.initializer);
    return isWhole ? { kind: "first", id: ordinalId(this.project, node), span, reach } : undefined;
  }

  private classAt(id: GlobalId): TS.ClassLikeDeclaration | undefined {
    const origin = this.project.origins.get(id);
    const node = origin?.kind === "declared" ? classOf(origin.declaration) : undefined;
    return node && isMarkable(this.project, node.getSourceFile()) ? node : undefined;
  }

  private subjectOf({ id, name, span }: Definition): Subject | undefined {
    const origin = this.project.origins.get(id);
    if (origin?.kind !== "declared" || !isMarkable(this.project, origin.declaration.getSourceFile())) return undefined;
    const node = origin.declaration as TS.NamedDeclaration;
    const named = ts.isExportAssignment(node) ? node.expression : node.name;
    return named && { name, span, type: this.checker.getTypeAtLocation(named), file: node.getSourceFile() };
  }

  private stepTo({ id, name, isOuter }: Definition): Step | undefined {
    const { declaration: node } = this.project.origins.get(id)!;
    if (isOuter) return { kind: "variable", name };
    const isSetOnce = ts.isVariableDeclaration(node) && !syntax.isVar(node);
    const value = isSetOnce ? node.initializer : ts.isExportAssignment(node) ? node.expression : undefined;
    return value && { kind: "constant", mark: { kind: "constant", id, span: this.project.files.span(value) } };
  }

  /** Without a `step` the door cannot help, and only a library's object can be taken on trust. */
  private place(
    holder: Definition,
    subject: Subject,
    things: readonly Thing[],
    step: Step | undefined,
    depth = 0,
  ): Place | undefined {
    const { candidates, record } = this.candidates.find(subject, things);
    const isUnread = (each: Candidate): boolean => each.kind === "library" && each.value.kind === "unread";
    const isOpen = step ? candidates.some(({ kind }) => kind === "unreadable") : !candidates.every(isUnread) || record;
    const source = isOpen && libraryWithin(this.project, this.catalogue, things, subject.type);
    if (source) return { candidates: [libraryOf(source, subject)] };
    if (!step) {
      const isTrusted =
        !record && candidates.some(isUnread) && candidates.every((each) => isUnread(each) || each.kind === "primitive");
      return isTrusted ? { candidates: candidates.filter(isUnread) } : undefined;
    }
    if (record && depth >= MAX_RECORD_DEPTH) return undefined;
    const plainObject = record && this.record(holder, subject, record.things, depth);
    const mayBeAbsent = step.kind !== "constant" || this.checker.getNonNullableType(subject.type) !== subject.type;
    return {
      step,
      candidates: [...candidates, ...(plainObject ? [plainObject] : []), ...(mayBeAbsent ? [ABSENT] : [])],
    };
  }

  private record(holder: Definition, subject: Subject, things: Thing[], depth: number): Candidate {
    const { globals, checker } = this;
    const index = globals.index();
    const { span } = subject;
    const type = checker.getNonNullableType(subject.type);
    const names = [
      ...type.getProperties().map(({ name }) => name),
      ...things.flatMap(({ filled }) => [...filled.keys()]),
    ];
    const keys = [...new Set(names)].filter(
      (key) => !key.startsWith(SYMBOL) && !key.startsWith("__@") && !key.startsWith("#"),
    );
    const fields = keys.sort().map((key): OutsideField => {
      const member = {
        ...subject,
        name: `${subject.name}.${key}`,
        type: this.typeOfMember([type, ...this.literalTypes(type, key, things)], key),
        span,
        declaration: undefined,
      };
      const definition = {
        ...holder,
        name: member.name,
        id: fieldId(holder.id, key),
        init: undefined,
        type: declaredType(this.project, member.type),
      };
      const at = things.map((thing) => index.reassignmentOf(thing, key)).find((each) => each);
      return { key: literal(key), global: globals.add(this.member(definition, member, things, key, at, depth + 1)) };
    });
    return { kind: "record", value: { kind: "outsideInstance", isStatic: false, fields, overridden: [], span } };
  }

  /** Needed only for a member that the declared type lacks. */
  private literalTypes(type: TS.Type, key: string, things: Thing[]): TS.Type[] {
    const nodes = type.getProperty(key)
      ? []
      : things.flatMap((thing) => markableAt(this.project, spanOf(thing), ts.isObjectLiteralExpression) ?? []);
    return nodes.map((node) => this.checker.getTypeAtLocation(node));
  }

  private typeOfMember(holders: TS.Type[], key: string): TS.Type {
    const name = plain(key).split(" ")[0];
    const property = holders
      .flatMap((each) => each.getProperties())
      .find((each) => (key.startsWith(PRIVATE) ? each.name === name : each.name === key));
    return property ? this.checker.getTypeOfSymbol(property) : this.checker.getAnyType();
  }

  /** A field of one of `holders`, without an initialiser to go by. */
  private member(
    definition: Definition,
    subject: Subject,
    holders: Thing[],
    key: string,
    at: Span | undefined,
    depth = 0,
  ): Global {
    const { globals } = this;
    const { unknown } = globals.index().heap;
    const all = globals.valuesOf(holders, key);
    // An escaped object may have been given anything, under any name. The door will tell.
    const named = holders.flatMap((each) => [
      ...(each.fields.get(key)?.things ?? []),
      ...each.loose.things.filter((thing) => thing !== unknown),
    ]);
    const isSupplied =
      named.length === 0 &&
      (holders.length === 0 || holders.some((each) => each.kind === "instance" || each.escapedAt));
    const global: Global = {
      ...asFieldOf(globals.arbitrary(definition, { at }, isSupplied ? [unknown] : all), holders, key),
      perHolder: "field",
    };
    if (global.inert) return { ...global, data: { ...global.data, step: stepToField(key) } };
    const step = at ? undefined : stepToField(key);
    const things = isSupplied ? [unknown] : named;
    const place = this.place(definition, subject, step ? this.provided(subject, things) : things, step, depth);
    return place ? { ...global, place } : global;
  }

  /** A function's type, or `any`, names no candidate, but the token that it is injected by may. */
  private provided({ type, declaration }: Subject, things: Thing[]): Thing[] {
    const isVague = isCallable(type) || (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
    const offered = isVague && declaration ? providedTo(this.project, this.globals.index(), declaration) : [];
    return offered.length > 0 ? [...things.filter(({ kind }) => kind !== "unknown"), ...offered] : things;
  }

  /** The classes that an entry's `this` may be of. */
  private receivers(node: TS.ClassLikeDeclaration, made: Thing): Candidate[] {
    const subclasses = made.parts!.classes.things.flatMap((each) =>
      each === made ? [] : (this.candidateClass(each) ?? []),
    );
    const concrete = [node, ...subclasses].filter((each) => !syntax.hasModifier(each, ts.SyntaxKind.AbstractKeyword));
    return (concrete.length > 0 ? concrete : [node]).map((each) => this.candidates.instance(each));
  }

  private candidateClass({ parts }: Thing): TS.ClassLikeDeclaration | undefined {
    return parts!.id === undefined ? undefined : this.classAt(parts!.id);
  }

  /** An object of the class itself, or of a subclass that is no candidate in its own right. */
  private instance(self: Definition, node: TS.ClassLikeDeclaration, made: Thing): Expr {
    const { globals, project } = this;
    const index = globals.index();
    const { span } = self;
    const nearest = (each: Thing): Thing | undefined =>
      ancestry(each).find((one) => one === made || (one.parts && this.candidateClass(one)));
    const instances = made
      .parts!.classes.things.filter((each) => nearest(each) === made)
      .map(({ parts }) => parts!.instance);
    const idOf = (declarer: Thing): GlobalId => declarer.parts!.id ?? (declarer === made ? project.idOf(node) : "");
    const unassigned = (declarer: Thing): string[] => {
      const declaration = this.classAt(idOf(declarer));
      return (declaration ? fieldsOf(declaration) : []).flatMap(({ name }) => (ts.isIdentifier(name) ? name.text : []));
    };
    const replacedAt = (key: string): Span | undefined =>
      instances.map(({ writes, unreadAt }) => writes.get(key) ?? writes.get(undefined) ?? unreadAt).find((at) => at);
    const layout = layoutOf(made, instances, replacedAt, unassigned);
    const type = this.catalogue.instanceType(node);

    const fields = layout.fields.map(({ key, declarer, isFirst }): OutsideField => {
      const field = globals.field(self.id, key, idOf(declarer), self);
      const at = instances.map((each) => index.reassignmentOf(each, key)).find((each) => each);
      const subject = {
        name: field.name,
        type: this.typeOfMember([type], key),
        span: field.span,
        file: node.getSourceFile(),
        declaration: type.getProperty(key)?.valueDeclaration,
      };
      const arbitrary = this.member(
        { ...field, type: declaredType(project, subject.type) },
        subject,
        instances,
        key,
        at,
      );
      const isOwn = ({ escapedAt, handedAt }: Thing): boolean =>
        !escapedAt || (!handedAt && keptBy(made.parts!.instance, "held").includes(key));
      const isKept = isFirst && !at && (key.startsWith(PRIVATE) || instances.every(isOwn));
      const values = instances.flatMap((each) => index.heap.field(each, key).things);
      const property = type.getProperty(key);
      const isPrivate =
        !property?.valueDeclaration || syntax.hasModifier(property.valueDeclaration, ts.SyntaxKind.PrivateKeyword);
      // Another package may put other code in a public field. The door checks a place, but not a first value.
      const isPlace =
        !isPrivate &&
        !key.startsWith(PRIVATE) &&
        !isConfigured(property) &&
        arbitrary.place?.candidates.every(isOwnCode);
      const init =
        isKept && !isPlace && field.init && !globals.valueChange(field.init, values, self.isOuter)
          ? field.init
          : undefined;
      if (!init) return { key: keyExpr(key, span), global: globals.add(arbitrary) };
      const first = this.firstOf(declaredFieldId(idOf(declarer), plain(key)), globals.exposureOf(values));
      const checked = { step: stepToField(key), first, isOverridable: !isPrivate && instances.length === 1 };
      return { key: keyExpr(key, span), global: globals.add({ ...arbitrary, init, checked }) };
    });
    const of: Expr = { kind: "global", id: project.idOf(node), span };
    return { kind: "outsideInstance", of, isStatic: false, fields, overridden: listed(layout.overridden), span };
  }

  private parameter(id: GlobalId, parameter: ParameterPlace): Global {
    const { project, globals } = this;
    const { symbol, type, holder, unread, entry } = parameter;
    const declaration = symbol.valueDeclaration;
    const span = project.files.span(holder || !declaration ? entry : declaration);
    const subject = { name: symbol.name.replace(/^__\d+$/, "the argument"), type, span, file: entry.getSourceFile() };
    const definition: Definition = {
      name: subject.name,
      span,
      id,
      isOuter: false,
      trusted: false,
      type: { kind: "unknown" },
    };
    const global = { id, name: subject.name, trusted: false, type: definition.type, inert: false, span };
    const step: Step = { kind: "argument" };
    if (unread !== undefined) return { ...global, place: { candidates: [libraryOf(unread, subject)] } };
    const isGetter = getterOf(symbol) !== undefined;
    if (isMethod(parameter))
      return { ...global, isGetter, place: methodPlace(project, this.catalogue, parameter, span) };
    if (isGetter) return { ...global, isGetter };

    const { heap } = globals.index();
    const passed = holder
      ? globals.valuesOf(isCallable(type) ? this.catalogue.records(holder) : [], symbol.name)
      : ((declaration && globals.index().known(project.idOf(declaration))?.cell.things) ?? []);
    return { ...global, place: this.place(definition, subject, [...passed, heap.data], step) };
  }
}

/** A place would not know what the constructor of the field's first value was given. */
function isConfigured(field: TS.Symbol | undefined): boolean {
  const declaration = field?.valueDeclaration;
  const first = declaration && ts.isPropertyDeclaration(declaration) ? declaration.initializer : undefined;
  return !first || !(ts.isFunctionLike(first) || (ts.isNewExpression(first) && !first.arguments?.length));
}

const isOwnCode = ({ kind }: Candidate): boolean => ["function", "instance", "absent"].includes(kind);

/** Nothing for a symbol, or for what stands behind an `accessor` field. */
function stepToField(key: string): (Step & { name: string }) | undefined {
  if (key.startsWith(SYMBOL) || key.startsWith(`${PRIVATE}#accessor:`)) return undefined;
  return { kind: "field", name: key.startsWith(PRIVATE) ? plain(key) : `.${key}` };
}
