// Object literals, classes and their instances.
//
// Sound because an object from before the run is taken to be any instance of its class, or of one that is related.
import type { ClassExpr, Expr, Member, OutsideField, OutsideInstance } from "../ir/nodes.js";
import { Cell, Obj } from "./cells.js";
import { PRIVATE } from "./objects.js";
import type { Reader } from "./reader.js";
import type { World } from "./world.js";

type Part = Member | { kind: "spread"; value: Expr };

const nameOf = (key: Expr): string | undefined =>
  key.kind === "literal" ? String(key.value) : key.kind === "private" ? PRIVATE + key.id : undefined;

export const namesOf = (keys: readonly Expr[]): Set<string> => new Set(keys.flatMap((key) => nameOf(key) ?? []));

export function filled(reader: Reader, object: Obj, parts: Part[], fields: OutsideField[] = []): Obj {
  const { world } = reader;
  const put = (key: Expr, keys: Cell, value: Cell): void => {
    const name = nameOf(key);
    if (name !== undefined && name !== "__proto__") return object.declare(name, value);
    // A function is named after its key.
    const named = keys.taint(value.pipe(new Cell()));
    reader.at((site) => world.write(site, new Cell(object), world.asKey(site, keys), named));
  };
  for (const { key, global } of fields) put(key, reader.value(key), new Cell({ kind: "field", global }));
  for (const [index, part] of parts.entries()) {
    if (part.kind === "spread") {
      const replaced = namesOf(parts.slice(index).flatMap((each) => (each.kind === "value" ? each.key : [])));
      const source = reader.value(part.value);
      reader.at((site) => world.copyInto(site, object, source, replaced));
    } else {
      const [keys, code] = [reader.value(part.key), reader.value(part.value)];
      put(part.key, keys, part.kind === "value" ? code : new Cell({ kind: part.kind, code }));
    }
  }
  return object;
}

export function classOf(reader: Reader, node: ClassExpr): Obj {
  const { world } = reader;
  const [made, prototype] = [new Obj("function"), new Obj("record")];
  const parents = node.parent ? reader.value(node.parent) : new Cell();
  const construct = node.construct ? new Cell(reader.closure(node.construct)) : parents;
  const fields = node.fields ? new Cell(reader.closure(node.fields)) : new Cell();
  made.declare("prototype", new Cell(prototype));
  prototype.declare("constructor", new Cell(made));
  prototype.instances = new Cell();
  filled(reader, prototype, node.members);
  filled(reader, made, node.statics, node.staticFields);
  prototypeOf(world, parents.pipe(made.parents)).pipe(prototype.parents);
  made.run = (call) => {
    if (!call.isNew) world.fail(call.site, []);
    const again = { ...call, site: world.repeatedly(call.site) };
    world.dispatch(fields, { ...again, result: new Cell() });
    world.dispatch(construct, again);
  };
  return made;
}

/** An instance of a class that is not the program's is of no known kind. */
export function prototypeOf(world: World, classes: Cell): Cell {
  const found = classes.taint(new Cell());
  classes.watch((made) => {
    if (!(made instanceof Obj)) found.add(world.unknown());
    else if (made.kind === "function") made.member("prototype").pipe(found);
    else found.add(made);
  });
  return found;
}

export function parentsOf(holders: Cell): Cell {
  const found = holders.taint(new Cell());
  holders.eachObject(({ parents }) => parents.pipe(found));
  return found;
}

/** Makes it an instance of the classes. Gives all the instances of those and of their ancestors. */
export function instantiate(world: World, object: Obj, classes: Cell): Cell {
  const [lineage, peers] = [prototypeOf(world, classes).pipe(object.parents).pipe(new Cell()), new Cell()];
  lineage.watch((each) => {
    if (!(each instanceof Obj) || !each.instances) return;
    each.parents.pipe(lineage);
    each.instances.pipe(peers);
    each.instances.add(object);
  });
  return peers;
}

export function outsideInstance(reader: Reader, { of, isStatic, fields, overridden }: OutsideInstance): Obj {
  const { world } = reader;
  const object = filled(reader, new Obj("record"), [], fields);
  if (of && isStatic) reader.value(of).pipe(object.parents);
  if (of && !isStatic)
    instantiate(world, object, reader.value(of)).eachObject((peer) => {
      for (const { key, global } of fields) peer.member(nameOf(key)!).pipe(world.elsewhere(global));
    });
  for (const { key } of overridden)
    reader.at((site) =>
      world.write(site, new Cell(object), reader.value(key), world.lost(site, "this member may be overridden")),
    );
  return object;
}
