// Merging, rewriting and traversing the objects on the heap.
//
// Sound because, as for values, a merge keeps both sides.
import { ite } from "../../smt/logic.js";
import type { Substitution } from "../../smt/substitute.js";
import { FALSE, type Term, ZERO } from "../../smt/term.js";
import { elementsOf, mapList, mergeLists, rewriteList } from "./lists.js";
import { join } from "./shapes.js";
import { nameOf, ownProperty } from "./tables.js";
import type { Closure, Container, HeapObject, Key, RecordObject, RegionObject, Value } from "./types.js";
import { HOLE, merge, only, rewrite, rewriteClosure } from "./value.js";

function mergeRecords(test: Term, a: RecordObject, b: RecordObject): RecordObject {
  const [longer, shorter] = a.props.size >= b.props.size ? [a, b] : [b, a];
  const keys = [...new Set([...longer.props.keys(), ...shorter.props.keys()])];
  const sameOrder = [...shorter.props.keys()].every(
    (key, i, own) => i === 0 || keys.indexOf(own[i - 1]!) < keys.indexOf(key),
  );
  const props = keys.map((key): [Key, Value] => [
    key,
    merge(test, ownProperty(a, nameOf(key)), ownProperty(b, nameOf(key))),
  ]);
  const [moreA, moreB] = [a, b].map(({ more }) => more ?? { value: HOLE, count: ZERO });
  const more = { value: merge(test, moreA!.value, moreB!.value), count: ite(test, moreA!.count, moreB!.count) };
  return {
    ...a,
    props: new Map(props),
    more: a.more === b.more ? a.more : more,
    unordered: a.unordered || b.unordered || !sameOrder,
  };
}

function mergeContents<T extends HeapObject>(test: Term, a: T, b: T): HeapObject {
  if (a.kind === "cell" && b.kind === "cell") return { ...a, value: merge(test, a.value, b.value) };
  if (a.kind === "record" && b.kind === "record") return mergeRecords(test, a, b);
  if (a.kind === "list" && b.kind === "list") return { ...a, list: mergeLists(test, a.list, b.list) };
  if (a.kind === "generator" && b.kind === "generator") return { ...a, started: ite(test, a.started, b.started) };
  if (a.kind === "table" && b.kind === "table") {
    const [position, size] = [ite(test, a.position, b.position), ite(test, a.size, b.size)];
    return { ...a, position, size, keys: mergeLists(test, a.keys, b.keys), value: merge(test, a.value, b.value) };
  }
  const [first, second] = [a, b] as RegionObject[] as [RegionObject, RegionObject];
  const weakUpdates = new Map(first.weakUpdates);
  for (const [key, shape] of second.weakUpdates) weakUpdates.set(key, join(weakUpdates.get(key) ?? [], shape));
  const added = first.added && second.added && mergeLists(test, first.added, second.added);
  return { ...first, weakUpdates, added, stamp: ite(test, first.stamp, second.stamp) };
}

/** Two versions of one object. It is missing on a side where it was never made, or never written to. */
export function mergeObjects<T extends HeapObject>(test: Term, a: T | undefined, b: T | undefined): T {
  const either = (a ?? b)!;
  if (a === b || (!(a && b) && !either.copy && either.kind !== "region")) return either;
  const pick = (of: (object: T) => Term): Term => ite(test, a ? of(a) : FALSE, b ? of(b) : FALSE);
  return {
    ...(a && b ? (mergeContents(test, a, b) as T) : either),
    escaped: pick(({ escaped }) => escaped),
    copy: either.copy && { of: either.copy.of, when: pick(({ copy }) => copy?.when ?? FALSE) },
  };
}

/** Applies `f` to each value that a container holds. */
export function mapContents<T extends Container>(object: T, f: (value: Value) => Value): T {
  if (object.kind === "list") return { ...object, list: mapList(object.list, f) };
  if (object.kind === "table") return { ...object, keys: mapList(object.keys, f), value: f(object.value) };
  const props = new Map([...object.props].map(([key, value]) => [key, f(value)]));
  return { ...object, props, more: object.more && { ...object.more, value: f(object.more.value) } };
}

function rewriteContents(object: HeapObject, f: Substitution): HeapObject {
  const inValue = (value: Value): Value => rewrite(value, f);
  const inClosure = (closure?: Closure): Closure | undefined => closure && rewriteClosure(closure, f);
  switch (object.kind) {
    case "cell":
      return { ...object, value: inValue(object.value) };
    case "list":
      return { ...object, list: rewriteList(object.list, f) };
    case "table": {
      const [keys, value] = [rewriteList(object.keys, f), inValue(object.value)];
      return { ...object, keys, value, position: f(object.position), size: f(object.size) };
    }
    case "record": {
      const { more, class: code, ...rest } = mapContents(object, inValue);
      const rewritten = code && { ...code, construct: inClosure(code.construct), fields: inClosure(code.fields) };
      return { ...rest, more: more && { ...more, count: f(more.count) }, class: rewritten };
    }
    case "generator": {
      const [closure, self, args] = [inClosure(object.closure)!, inValue(object.self), rewriteList(object.args, f)];
      return { ...object, closure, self, args, started: f(object.started) };
    }
    case "region":
      return { ...object, added: object.added && rewriteList(object.added, f), stamp: f(object.stamp) };
  }
}

export function rewriteObject<T extends HeapObject>(object: T, f: Substitution): T {
  return { ...(rewriteContents(object, f) as T), identity: f(object.identity), escaped: f(object.escaped) };
}

/** Every value that can be reached from an object in one step. */
export function contentsOf(object: HeapObject): Value[] {
  switch (object.kind) {
    case "cell":
      return [object.value];
    case "list":
      return elementsOf(object.list);
    case "table":
      return [...elementsOf(object.keys), object.value];
    case "record": {
      const code = [object.class?.construct, object.class?.fields].flatMap((closure) =>
        closure ? [only(closure)] : [],
      );
      return [...object.props.values(), ...(object.more ? [object.more.value] : []), only(object.proto), ...code];
    }
    case "generator":
      return [only(object.closure), object.self, ...elementsOf(object.args)];
    case "region":
      return [];
  }
}
