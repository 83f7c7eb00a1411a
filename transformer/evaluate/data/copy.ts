// What `structuredClone` makes of a value, which is also what an effect's claims are given.
//
// Sound because a copy has the same own data, and where it could not be kept apart from the original it is arbitrary.
import type { Substitution } from "../../smt/substitute.js";
import { FALSE, type Term, ZERO } from "../../smt/term.js";
import { isConstant, isFromOutside, noteWhole } from "../door/uses.js";
import { type Machine, REGIONS } from "../machine.js";
import { INDEX } from "../values/lists.js";
import { mapContents, rewriteObject } from "../values/objects.js";
import { instanceOf, OBJECT_PROTOTYPE } from "../values/shapes.js";
import { KEY, NAME } from "../values/tables.js";
import type { Address, Alt, Container, Data, Plain, RecordObject, RegionObject, Value } from "../values/types.js";
import { flatMap, idOf, only, rewrite } from "../values/value.js";
import { isOfErrors } from "./declared.js";
import { callUnread } from "./escape.js";
import { load, resolve } from "./memory.js";
import { noteRegionRead } from "./races.js";
import { holdsCode, reach } from "./reach.js";
import { inside } from "./unknown.js";
import { PLACES } from "./weak-updates.js";

const MAX_DEPTH = 12;

export interface Copying {
  /** Where copies go: to the heap, with unknown objects in this region; or, by default, where nothing changes them. */
  readonly region?: Address;
  /** The copy may go on referring to parts of the present heap, because it will only be read there. */
  readonly attached?: boolean;
  /** As the copy that an adopted client is given does. */
  readonly keepsClasses?: boolean;
  readonly rename?: Substitution;
  /** Called for what is not data. */
  reject(construct: string): void;
}

type Unknown = Data | (Alt & { kind: "any" });

/** The variables by which it stands for each element, entry or property of something. */
const varying = ({ handle }: Unknown): Term[] => handle.free.filter((free) => [INDEX, KEY, NAME].includes(free));

/** Whether two reads of it may differ with nothing between them. */
const isVolatile = (m: Machine, { region }: Data): boolean =>
  region === REGIONS.shared || (region === REGIONS.escaped && m.refinements.flags.has("escapedGetters"));

const isError = (m: Machine, proto: Plain): boolean =>
  proto.kind === "ref"
    ? isError(m, (m.peek(proto.address) as RecordObject).proto)
    : /Error\.prototype$/.test(idOf(proto));

export function copyOf(m: Machine, root: Value, options: Copying): Value {
  const { region = REGIONS.frozen, rename = (term) => term } = options;
  noteWhole(m, [root], "copied");
  const made = new Map<string, Value>();
  const arbitrary = (alt: Unknown): Value =>
    only({ kind: "any", handle: inside("copy", m.handle(), ...varying(alt)), region });

  const container = (alt: Alt, object: Container, depth: number): Value => {
    if (object.kind === "record" && isError(m, object.proto)) {
      const fields = reach(m, [...object.props.values(), object.more?.value ?? []], false);
      if ([...fields.alts].some((each) => each.kind === "accessor" && each.get))
        options.reject("an error that holds an object with a getter");
      return only({ kind: "data", shape: instanceOf("Error"), handle: m.handle(), region });
    }
    if (object.kind === "record" && (object.class || object.overridden))
      options.reject("a class, or `this` from outside the run");
    const address = m.nextAddress;
    const identity = m.identity();
    made.set(idOf(alt), only({ kind: "ref", address }));
    const own =
      object.kind === "record"
        ? {
            ...object,
            props: new Map([...object.props].filter(([key]) => typeof key === "string")),
            proto: options.keepsClasses ? object.proto : OBJECT_PROTOTYPE,
          }
        : object;
    const contents = {
      ...mapContents(own, (value) => copy(value, depth + 1)),
      site: `copy ${m.site()}`,
      identity,
      escaped: FALSE,
      copy: undefined,
    };
    if (options.region === undefined) m.statics.set(address, rewriteObject(contents, rename));
    else m.put(address, contents);
    return only({ kind: "ref", address });
  };

  const unknownData = (alt: Unknown, depth: number): Value => {
    noteRegionRead(m, alt.region, PLACES.anyName);
    const isMadeByTheRun = options.region !== undefined || options.attached;
    if (isMadeByTheRun && alt.region === REGIONS.escaped && m.refinements.flags.has("escapedGetters")) callUnread(m);
    const holder = m.peek(alt.region) as RegionObject | undefined;
    const declared = alt.kind === "any" || alt.shape.declared;
    if (declared && (alt.region === REGIONS.frozen || (holder?.stamp === ZERO && holder.escaped === FALSE)))
      return only({ ...alt, region });
    if (alt.kind === "any")
      return holder || alt.region < REGIONS.frozen ? copy(resolve(m, only(alt)), depth) : arbitrary(alt);
    if (!holder && alt.region !== REGIONS.frozen) {
      const during = isVolatile(m, alt) ? m.handle() : m.state.havoc;
      return only({ ...alt, handle: inside("during", alt.handle, during), region });
    }
    if (alt.shape.kind === "instance") return only({ ...alt, handle: inside("copy", alt.handle, m.handle()), region });
    // Two of these may be one object, and then so are their copies.
    if (options.region === undefined && varying(alt).length === 0 && depth < (declared ? 3 : MAX_DEPTH))
      return container(alt, load(m, alt) as Container, depth);
    const reached = reach(m, [only(alt)], false);
    for (const address of reached.addresses) noteRegionRead(m, address, PLACES.anyName);
    if (!alt.shape.declared && holdsCode(reached)) options.reject("objects with methods or functions, made in a loop");
    return options.attached ? only(alt) : arbitrary(alt);
  };

  const copy = (value: Value, depth: number): Value =>
    flatMap(value.some(({ alt }) => alt.kind === "ref" || alt.kind === "data") ? resolve(m, value) : value, (alt) => {
      if (made.has(idOf(alt))) return made.get(idOf(alt))!;
      if (alt.kind === "data" || alt.kind === "any") return unknownData(alt, depth);
      if (alt.kind === "inherited") return only({ kind: "any", handle: m.handle(), region });
      const object = alt.kind === "ref" ? load(m, alt) : undefined;
      if (object && object.kind !== "generator") return container(alt, object as Container, depth);
      if (object || ["closure", "builtin", "token", "ambient", "promise", "accessor", "field"].includes(alt.kind)) {
        options.reject(
          alt.kind === "promise" ? "a promise" : alt.kind === "accessor" ? "an object with a getter" : "a function",
        );
      }
      return only(alt);
    });
  return rewrite(copy(root, 0), rename);
}

function mayBeError(m: Machine, alt: Alt): boolean {
  const object = alt.kind === "ref" ? m.peek(alt.address) : undefined;
  if (alt.kind !== "data") return object?.kind === "record" && isError(m, object.proto);
  const { shape } = alt;
  if (shape.kind === "instance") return shape.name.endsWith("Error");
  return shape.type?.kind === "object" ? isOfErrors(shape.type) : shape.kind === "record" && isError(m, shape.proto);
}

/**
 * What `structuredClone` returns. It is arbitrary if it may hold an error, whose copy keeps only some of its members,
 * or both an argument and a constant, which may be one object.
 */
export function cloneOf(m: Machine, root: Value, reject: Copying["reject"]): Value {
  const alts = [...reach(m, [root], false).alts];
  // The door then lets in no error where the type does not show one.
  for (const alt of alts) if (alt.kind === "data" && alt.shape.type?.kind === "object") m.reads.note(alt);
  const mayMeet = alts.some((alt) => isFromOutside(m, alt)) && alts.some((alt) => isConstant(m, alt));
  const region = m.allocateRegion(`result ${m.site()}`, true);
  const copy = copyOf(m, root, { region, reject });
  const isExact = !mayMeet && !alts.some((alt) => mayBeError(m, alt));
  return isExact ? copy : only({ kind: "any", handle: m.handle(), region });
}
