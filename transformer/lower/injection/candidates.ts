// What may be in a place: the things that the index saw flow there and, if it has lost track, all that fits the type.
//
// A proof does not rest on this list being whole, since the door refuses whatever is not on it. It rests only on each
// candidate being described as it is.
import type * as TS from "typescript";
import { builtin, get, literal } from "../../ir/build.js";
import { instanceId } from "../../ir/ids.js";
import type { Expr, GlobalId, Span } from "../../ir/nodes.js";
import type { Candidate, Mark } from "../../ir/program.js";
import type { Analysis } from "../../points-to/analysis.js";
import { FOREIGN, spanOf, type Thing } from "../../points-to/graph.js";
import { changeInModelled, hooksOf, isModelInstance } from "../../points-to/models.js";
import { ts } from "../../typescript.js";
import { lineageOf } from "../classes.js";
import { effectGlobal, effectNameOf } from "../effect-names.js";
import { lowerFn } from "../functions.js";
import { newUnit } from "../grammar.js";
import { injectedObject } from "../models/injected.js";
import type { Project } from "../project.js";
import { type FunctionWithBody, hasBody, isTopLevel, wrapped } from "../syntax.js";
import type { Catalogue } from "./catalogue.js";
import {
  classOfType,
  declaringFiles,
  holdsCode,
  isCallable,
  isNullish,
  isObject,
  membersOf,
  unreadSourceOf,
} from "./code-types.js";
import { isMarkable, markableAt, markOf, visibleAt } from "./sources.js";

/** A plain object is one candidate, whichever of `things` it is. Without any, it is only known by its type. */
export interface Found {
  candidates: Candidate[];
  record?: { things: Thing[] };
}

export interface Subject {
  name: string;
  type: TS.Type;
  span: Span;
  /** Where its type is written. */
  file: TS.SourceFile;
  /** For a field. */
  declaration?: TS.Node;
}

/** A property of the global object that the platform does not define, as in `globalThis.prisma`. */
export function isGlobalSlot({ kind, name }: Thing): boolean {
  const [, slot] = (kind === "builtin" && /^global(?:This)?\.([^.]+)/.exec(name)) || [];
  return slot !== undefined && !(slot in globalThis);
}

const isFromOutside = ({ kind }: Thing): boolean => kind === "data";

export class Candidates {
  constructor(
    private readonly project: Project,
    private readonly index: () => Analysis,
    private readonly catalogue: Catalogue,
  ) {}

  find(subject: Subject, things: readonly Thing[]): Found {
    const found: Found = { candidates: [] };
    const lost = things.filter((thing) => !this.addThing(found, subject, thing));
    // What no call in the program passes, as for a parameter with a default, is for the door to refuse.
    const isKnown = found.candidates.length > 0 && lost.every(isFromOutside) && isCallable(subject.type);
    if (!isKnown && (lost.length > 0 || things.length === 0)) {
      const types = membersOf(this.project.checker.getBaseConstraintOfType(subject.type) ?? subject.type);
      for (const type of types.filter((each) => !isNullish(each))) this.addType(found, { ...subject, type }, lost);
    }
    const distinct = new Map(found.candidates.map((each) => [identityOf(each), each]));
    return { ...found, candidates: [...distinct.keys()].sort().map((key) => distinct.get(key)!) };
  }

  instance(node: TS.ClassLikeDeclaration): Candidate {
    const { project } = this;
    const marks = lineageOf(project, node).flatMap((each): Mark[] =>
      isMarkable(project, each.getSourceFile()) ? [markOf(project, each)] : [],
    );
    return { kind: "instance", value: global(instanceId(project.idOf(node)), marks[0]!.span), marks };
  }

  /** False if the thing says too little, and the type has to be asked. */
  private addThing(found: Found, subject: Subject, thing: Thing): boolean {
    const add = (candidate: Candidate): true => found.candidates.push(candidate) > 0 || true;
    if (isModelInstance(thing) && hooksOf(thing).length > 0 && changeInModelled(thing))
      return add(unreadable(subject, "a library's object that holds code of the program's own, and is changed"));
    if (["unknown", "data", "unread"].includes(thing.kind) || isGlobalSlot(thing) || isModelInstance(thing))
      return false;
    if (thing.signature?.copy || thing.name === FOREIGN) return false;
    switch (thing.kind) {
      case "primitive":
        return add({ kind: "primitive" });
      case "api": {
        // A part of an adopted client is the same thing as the whole, and only its type tells which.
        const id =
          thing.protection && this.catalogue.clients(subject.type).length > 0
            ? undefined
            : this.index().initialised.get(thing.site);
        return id !== undefined && add({ kind: "effect", value: global(id, subject.span) });
      }
      case "instance": {
        const node = thing.owner!.parts!.id && markableAt(this.project, spanOf(thing.owner!), ts.isClassLike);
        return add(
          node
            ? this.instance(node)
            : unreadable(subject, "an instance of a class that is local, or of another package", thing.owner),
        );
      }
      case "function": {
        const node = markableAt(this.project, spanOf(thing), hasBody);
        const isPlain = node && canBeMarked(node) && thing.writes.size + thing.builds.size === 0;
        return add(
          isPlain
            ? this.function(node)
            : unreadable(subject, "a method, a function with properties, or one of another package", thing),
        );
      }
      case "record":
        if (thing.declares.size > 0 || thing.inherits || thing.isExotic)
          return add(unreadable(subject, "a proxy, or an object with accessors or a prototype", thing));
        (found.record ??= { things: [] }).things.push(thing);
        return true;
      case "builtin": {
        const [first, ...rest] = thing.name.split(".");
        const value = rest.reduce(
          (object, key) => get(object, literal(key), subject.span),
          builtin(first!, subject.span),
        );
        return add(
          first! in globalThis
            ? { kind: "builtin", name: thing.name, value }
            : unreadable(subject, `\`${thing.name}\``),
        );
      }
      case "array":
      case "set":
      case "map":
        return add({
          ...unreadable(subject, "a collection with code of the program's own in it", thing),
          instead: "Keep each in a field of its own, or in a plain object, and make the collection inside the method.",
        });
      default:
        return add(unreadable(subject, thing.kind === "class" ? "a class" : "a built-in object", thing));
    }
  }

  private addType(found: Found, subject: Subject, lost: Thing[]): void {
    const { project, catalogue } = this;
    const { type, span } = subject;
    const add = (...candidates: Candidate[]): void => void found.candidates.push(...candidates);
    const name = project.checker.typeToString(type).replace(/import\("[^"]*"[^)]*\)\.?/g, "");
    const source = lost.every(({ kind }) => kind === "unread") ? lost[0]?.name : undefined;
    const library = (from: string): Candidate => libraryOf(from, subject, name);
    if (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) {
      return add(source ? library(source) : unreadable(subject, `anything, since its type is ${name}`));
    }
    if (!isObject(type)) return add({ kind: "primitive" });

    const effect = effectNameOf(project.checker, type);
    const id = effect && effectGlobal(project, effect);
    if (id) return add({ kind: "effect", value: global(id, span) });
    // What the program has a library make is not the adopted client, whatever its type.
    const made = lost.filter((each) => each.name === FOREIGN || isModelInstance(each) || each.site?.kind === "new");
    const clients = made.length > 0 ? [] : catalogue.clients(type);
    const classes = catalogue.classes(type);
    const records = catalogue.records(type);
    add(...clients.map((value): Candidate => ({ kind: "effect", value })));
    // An adopted client stands for the library's objects, and for those of the classes that extend them.
    add(
      ...classes
        .filter((each) => clients.length === 0 || !catalogue.extendsLibrary(each))
        .map((each) => this.instance(each)),
    );
    for (const record of records) this.addThing(found, subject, record);
    if (clients.length > 0) return;

    const unread = unreadSourceOf(project, type) ?? (classOfType(type) ? undefined : source);
    const held = [...new Set(lost.filter(isModelInstance).flatMap(hooksOf))];
    const hooks = held.flatMap((each) => markableAt(project, spanOf(each), hasBody) ?? []);
    const modelled = injectedObject(
      project,
      type,
      subject.file,
      span,
      hooks.map((each) => this.lowered(each)),
    );
    if (modelled && hooks.length < held.length)
      return add(unreadable(subject, "a library's object that holds a function of another package"));
    // The model speaks for any object of a package that is `effectFree`.
    if (modelled) return add({ kind: unread ? "library" : "modelled", name: modelled.kind, value: modelled.value });
    if (unread) return add(library(unread));
    const isNew = made.some(({ site }) => site?.kind === "new");
    if (classes.length + records.length > 0 && !isNew) return;
    const files = declaringFiles(project, type);
    const isOwn =
      files.length > 0 && files.every((file) => isMarkable(project, file) || project.options.trusted(file.fileName));
    if (isOwn && !isNew && !isCallable(type) && !classOfType(type) && holdsCode(project, type))
      found.record ??= { things: [] };
    else
      add(
        this.unknownType(
          subject,
          name,
          files.find((file) => file.isDeclarationFile),
        ),
      );
  }

  private unknownType(subject: Subject, name: string, declared: TS.SourceFile | undefined): Candidate {
    const owner = declared && this.project.files.packageOf(declared.fileName)?.name.replace(/^@types\//, "");
    const construct = `\`${subject.name}\`, which holds a ${name}${owner ? ` of the package "${owner}"` : " from outside the program"}`;
    const instead = owner
      ? "Adopt that client in a trusted layer and inject the adopted one, or list the package under `effectFree` if it makes no effects."
      : "Inject an effect, or an object or a function that the program itself passes there.";
    return { kind: "unreadable", construct, instead };
  }

  private function(node: FunctionWithBody): Candidate {
    const { project } = this;
    const sees = visibleAt(project, node.parent);
    return { kind: "function", value: this.lowered(node), mark: markOf(project, node), sees };
  }

  private lowered(node: FunctionWithBody): Expr {
    // It may be an entry, which the runtime can refuse to start.
    return { kind: "function", fn: { ...lowerFn(newUnit(this.project, node, "proof"), node), guarded: true } };
  }
}

export function libraryOf(source: string, { span }: Subject, name = "a library's object"): Candidate {
  return { kind: "library", name, value: { kind: "unread", source, span } };
}

const global = (id: GlobalId, span: Span): Expr => ({ kind: "global", id, span });

function canBeMarked(node: FunctionWithBody): boolean {
  if (ts.isFunctionDeclaration(node)) return node.name !== undefined && (isTopLevel(node) || ts.isBlock(node.parent));
  if (!ts.isMethodDeclaration(node)) return ts.isExpression(node) && !ts.isDecorator(wrapped(node).parent);
  // The mark is put on whatever the finished object has under the method's name.
  const later =
    ts.isObjectLiteralExpression(node.parent) && node.parent.properties.slice(node.parent.properties.indexOf(node) + 1);
  const isApart = ({ name }: TS.ObjectLiteralElement): boolean =>
    !!name && "text" in name && name.text !== (node.name as TS.Identifier).text;
  return "text" in node.name && later && later.every(isApart);
}

function unreadable({ name }: Subject, what: string, thing?: Thing): Candidate & { kind: "unreadable" } {
  const span = thing && spanOf(thing);
  const construct = `\`${name}\`, which may hold ${what}${span ? `, as from ${span.file}:${span.line}` : ""}`;
  const instead =
    "Inject an effect, an adopted client, a function, a plain object or an instance of a top-level class, and give it that type.";
  return { kind: "unreadable", construct, instead };
}

function identityOf(candidate: Candidate): string {
  const isNamed = candidate.kind === "function" || candidate.kind === "instance";
  const mark = isNamed && ("mark" in candidate ? candidate.mark : candidate.marks[0]!);
  return mark
    ? `${candidate.kind} ${mark.id}`
    : JSON.stringify(candidate, (key, value: unknown) => (key === "span" ? undefined : value));
}
