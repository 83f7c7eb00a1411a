// Data from outside the code that is read: arguments, variables, and what effects return.
//
// Sound because the door holds it to its type, object types are open, and any two objects of one origin may be the same.
import { type DataType, UNKNOWN } from "../../runtime/data-type.js";
import { memoised } from "../memoised.js";
import { Cell, Obj, type Thing, union } from "./cells.js";
import { type Objects, SCALAR, STRING, UNDEFINED } from "./objects.js";

/** Instances that have no fields. */
const PLAIN_INSTANCES = /^(?:Date|RegExp|URL|Uint8Array)$/;

interface Origin {
  /** Each property named in `fields` has the mark of `secret`. */
  readonly source?: { fields: readonly string[]; secret: Cell };
  /** Those that its records may have. */
  readonly prototypes?: Cell;
  /** The door only checks that it is data, so it may be another constant than its type says. */
  readonly isUnchecked?: boolean;
}

export class Data {
  /** What is written to its records, and to its collections. */
  private readonly written = [new Obj("record"), new Obj("array")] as const;
  private readonly recursive = new Map<number, Cell>();

  constructor(
    private readonly world: Objects,
    private readonly origin: Origin = {},
  ) {}

  readonly of = memoised((type: DataType): Cell => {
    switch (type.kind) {
      case "undefined":
        return new Cell(UNDEFINED);
      case "null":
        return this.world.key(null);
      case "boolean":
      case "number":
        return new Cell(SCALAR);
      case "string":
        return new Cell(STRING);
      case "literal":
        return this.origin.isUnchecked ? new Cell(STRING, SCALAR) : new Cell(this.world.literal(type.value));
      case "union":
        return union(...type.of.map(this.of));
      case "recursive": {
        const whole = new Cell();
        this.recursive.set(type.id, whole);
        return this.of(type.body).pipe(whole);
      }
      case "back":
        return this.recursive.get(type.id) ?? this.of(UNKNOWN);
      case "effect":
      case "opaque":
        return new Cell(type.global === undefined ? this.unknown(true) : this.injected(type.global, type));
      case "array":
      case "set":
        return this.collection(type.kind, [type.element]);
      case "tuple":
        return this.collection("array", [...type.elements, ...(type.rest ? [type.rest] : [])]);
      case "map":
        return this.collection("map", [type.value], type.key);
      case "object":
        return new Cell(type.library === undefined ? this.record(type) : this.unknown(true));
      default:
        return new Cell(
          this.unknown(type.kind !== "bigint" && !(type.kind === "instance" && PLAIN_INSTANCES.test(type.name))),
        );
    }
  });

  private injected(global: string, type: DataType): Thing {
    return "isGetter" in type ? { kind: "getter", code: this.world.global(global) } : { kind: "field", global };
  }

  private object(kind: Obj["kind"], fill: (object: Obj) => void): Obj {
    const object = new Obj(kind);
    const [records, collections] = this.written;
    object.writesTo = kind === "unknown" ? [records, collections] : [kind === "record" ? records : collections];
    object.fill = () => {
      for (const shared of object.writesTo) {
        shared.eachMember((key, member) => member.pipe(object.member(key)));
        for (const part of ["loose", "keys", "shape", "parents", "fails"] as const) shared[part].pipe(object[part]);
      }
      fill(object);
    };
    return object;
  }

  private withFields(object: Obj): void {
    const { source, prototypes } = this.origin;
    for (const field of source?.fields ?? []) source!.secret.taint(object.member(field));
    prototypes?.pipe(object.parents);
  }

  private readonly unknown = memoised((hasFields: boolean): Obj =>
    this.object("unknown", (object) => {
      object.loose.add(object);
      if (hasFields) this.withFields(object);
    }),
  );

  private collection(kind: Obj["kind"], elements: DataType[], key?: DataType): Cell {
    return new Cell(
      this.object(kind, (object) => {
        for (const element of elements) this.of(element).pipe(object.loose);
        if (key) this.of(key).pipe(object.keys);
      }),
    );
  }

  private record({ properties, index }: DataType & { kind: "object" }): Obj {
    return this.object("record", (object) => {
      for (const { name, type, optional } of properties) {
        this.of(type).pipe(object.member(name));
        if (!optional) object.declares.add(name);
      }
      const except = new Set(properties.map(({ name }) => name));
      object.rests.add({ kind: "rest", values: this.of(index ?? UNKNOWN), except });
      this.withFields(object);
      // Whether such a field is there at all is a part of it.
      const { source } = this.origin;
      if (source?.fields.some((field) => !object.declares.has(field))) this.world.decide([source.secret], object.shape);
    });
  }
}
