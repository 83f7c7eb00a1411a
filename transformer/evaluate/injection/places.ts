// The value of a place where something is injected: any one of its candidates, the same for the whole run.
//
// Sound because each place that is read is recorded for the door, which lets no run start unless it holds one of them.
import type { Occupant, Places } from "../../../runtime/receipt.js";
import type { Expr, GlobalId } from "../../ir/nodes.js";
import type { Candidate, Global, Step } from "../../ir/program.js";
import { eq } from "../../smt/logic.js";
import { applyNamed, constant } from "../../smt/term.js";
import { inside, unknown } from "../data/unknown.js";
import { meaningOf } from "../effects/claims.js";
import { isPrimitive } from "../language/convert.js";
import { extendsUnread } from "../language/unread-parent.js";
import { type Machine, REGIONS } from "../machine.js";
import type { Gap } from "../trace.js";
import { ANY, exactly, NUMBER, PRIMITIVE } from "../values/shapes.js";
import type { Plain, RecordObject, Value } from "../values/types.js";
import { integer, known, merge, sole } from "../values/value.js";
import { ENTRY, heldBy, keyOfHolder, repeatsIn } from "./holders.js";

/** Evaluates code from before the run. */
export type Load = (code: Expr) => Value | Gap | undefined;

/** Objects that hold one another are followed round this many times. */
const MAX_REPEATS = 1;

const NULLISH = (["undefined", "null"] as const).map((kind) => exactly({ kind }));

const unreadable = (construct: string, instead: string): Plain => ({ kind: "ambient", construct, instead });

/** What the library's object, or else the effect-free code that was handed the holder, has there now. */
const anyUnread = (m: Machine, { id }: Global): Value =>
  unknown(ANY, inside(`global ${id}`, m.state.havoc), REGIONS.escaped);

/** Nothing if the door could not get to the place. */
export function injectedValue(m: Machine, global: Global, load: Load): Value | undefined {
  const { id, place, holder = ENTRY } = global;
  const { values, holders } = m.injected;
  if (!place) return undefined;
  // In the initialiser of a field.
  if (global.name === "this" && holders.get(holder)?.outer !== undefined) return holders.get(holder)!.value;
  if (!place.step) {
    for (const candidate of place.candidates) if (candidate.kind === "library") assumeLibrary(m, global, candidate);
    return anyUnread(m, global);
  }
  if (!values.has(id)) {
    const record = recorderFor(m, id, place.step, holder);
    if (!record) return undefined;
    values.set(id, occupy(m, global, holder, record, load));
  }
  const value = values.get(id)!;
  if (m.mode.rounds !== undefined) return value;
  // One place stands for the method of each of many objects, and only some may lack it.
  if (place.candidates[0]?.kind === "method")
    return merge(m.coin(), value, unknown(NULLISH, m.handle(), REGIONS.frozen));
  return m.refinements.handed.has(holder) ? merge(m.coin(), value, anyUnread(m, global)) : value;
}

/** Has the door check a field or a factory's variable that was taken to have its first value, as far as it can. */
export function relyOnFirst(m: Machine, { id, checked, holder = ENTRY }: Global, value: Value): void {
  const occupant = m.injected.holders.get(holder)?.occupant;
  if (!checked || !occupant) return;
  const { step, first, isOverridable } = checked;
  const record = step && recorderFor(m, id, step, holder);
  const exact = known(value)?.value;
  if (record && exact !== undefined && (typeof exact !== "number" || Number.isFinite(exact)))
    return record([{ kind: "constant", value: exact }]);
  const isAllPrimitive = value.every(({ alt }) => isPrimitive(alt));
  if (isOverridable && (isAllPrimitive || !record || !first)) occupant.isExact = true;
  if (!record || (!first && !isAllPrimitive)) return;
  const mayBePrimitive = value.some(({ alt }) => isPrimitive(alt) || alt.kind === "any");
  const made: Occupant[] = isAllPrimitive ? [] : [{ kind: "first", id: first!.id }];
  record(mayBePrimitive ? [...made, { kind: "primitive" }] : made);
  if (!isAllPrimitive) m.injected.marks.set(`first ${first!.id}`, first!);
}

/** Tells the door what may be in a place. Nothing if it could not get there. */
export function recorderFor(
  m: Machine,
  id: GlobalId,
  step: Step,
  holder: string,
): ((occupants: Occupant[]) => void) | undefined {
  const { holders, constants, marks } = m.injected;
  const into = (places: () => Places, name: string) => (occupants: Occupant[]) => void (places()[name] = occupants);
  if (step.kind === "argument") return into(() => m.injected.arguments, id);
  if (step.kind === "constant")
    return into(() => (marks.set(`constant ${step.mark.id}`, step.mark), constants), step.mark.id);
  const owner = holders.get(holder);
  const canSee = step.kind === "field" || owner?.sees?.some((each) => id === each.id || id.startsWith(`${each.id}\n`));
  return owner && canSee ? into(() => (owner.occupant.places ??= {}), step.name) : undefined;
}

function occupy(
  m: Machine,
  global: Global,
  holder: string,
  record: (occupants: Occupant[]) => void,
  load: Load,
): Value {
  const { id, name } = global;
  const { candidates } = global.place!;
  const refused = (why: Plain): Value => unknown([...PRIMITIVE, exactly(why)], inside(`global ${id}`), REGIONS.outside);
  const obstacle = candidates.find((each) => each.kind === "unreadable");
  if (obstacle) return refused(unreadable(obstacle.construct, obstacle.instead));
  if (repeatsIn(id) > (name === "this" ? Infinity : MAX_REPEATS)) {
    return refused(unreadable(`\`${name}\`, by way of objects that hold one another`, "Break the cycle."));
  }
  const found: { occupant: Occupant; value: Value }[] = [];
  for (const [position, candidate] of candidates.entries()) {
    const one = admit(m, global, candidate, { key: keyOfHolder(id, position), outer: holder }, load);
    if ("kind" in one) return refused(one);
    found.push(one);
  }
  record(found.map(({ occupant }) => occupant));
  m.assumptions.add("nothing outside the run replaces what is injected while it runs");
  // A search for one run has no use for a missing dependency.
  const present =
    m.mode.rounds === undefined ? found : found.filter(({ occupant }, i) => occupant.kind !== "absent" || i === 0);
  return chosen(m, global, present);
}

function chosen(m: Machine, { id, name }: Global, found: { occupant: Occupant; value: Value }[]): Value {
  if (found.length === 1) return found[0]!.value;
  const site = `injected ${id}`;
  const scripted = m.mode.script && known(m.mode.script.choice(m, site, NUMBER, [...found.keys()]))?.value;
  const position =
    typeof scripted === "number" ? constant(scripted) : applyNamed("candidate", "Int", [inside(`global ${id}`)]);
  const candidates = found.map(({ occupant }) =>
    "id" in occupant ? occupant.id : "name" in occupant ? occupant.name : occupant.kind,
  );
  m.injected.choices.set(site, { name, position: integer(position), candidates });
  return found
    .slice(0, -1)
    .reduceRight((rest, { value }, i) => merge(eq(position, constant(i)), value, rest), found.at(-1)!.value);
}

function assumeLibrary(m: Machine, { name }: Global, candidate: Candidate & { kind: "library" }): void {
  if (candidate.value.kind !== "unread") return;
  const { source } = candidate.value;
  m.assumptions.add(`${source} makes no effects (effectFree)`);
  m.assumptions.add(`${name} holds only code of ${source}, as its type says`);
}

/** The candidate as the door knows it and as a value, or else why it cannot be followed. */
function admit(
  m: Machine,
  global: Global,
  candidate: Candidate,
  { key, outer }: { key: string; outer: string },
  load: Load,
): { occupant: Occupant; value: Value } | Plain {
  if (!("value" in candidate)) {
    const shape = candidate.kind === "absent" ? NULLISH : PRIMITIVE;
    return {
      occupant: { kind: candidate.kind === "absent" ? "absent" : "primitive" },
      value: unknown(shape, inside(`global ${key}`), REGIONS.frozen),
    };
  }
  const { holders, objects, marks } = m.injected;
  const occupant = occupantOf(candidate);
  const isObject = candidate.kind === "instance" || candidate.kind === "record";
  if (isObject)
    holders.set(key, {
      occupant,
      outer: holders.get(outer)?.outer ?? outer,
      marks: "marks" in candidate ? candidate.marks : [],
    });
  if (candidate.kind === "function") holders.set(key, { occupant, sees: candidate.sees, marks: [candidate.mark] });
  if (candidate.kind === "method") marks.set(`class ${candidate.mark.id}`, candidate.mark);
  if (candidate.kind === "library") assumeLibrary(m, global, candidate);

  const value = load(holders.has(key) ? heldBy(candidate.value, key) : candidate.value);
  const cannot = `\`${global.name}\`, whose value it could not work out`;
  if (!value || "kind" in value) return unreadable(cannot, value?.message ?? "Inject something that does not change.");
  const alt = sole(value);
  if (alt?.kind === "ambient") return alt;
  if (isObject && alt?.kind === "ref") objects.set(alt.address, key);
  if (isObject && alt?.kind === "ref" && extendsUnread(m, m.peek(alt.address) as RecordObject))
    occupant.extendsUnread = true;
  if (isObject) holders.get(key)!.value = value;
  if (candidate.kind !== "effect") return { occupant, value };
  const name = (meaningOf(value, "client") ?? meaningOf(value, "effect"))?.name;
  return name === undefined
    ? unreadable(cannot, "Inject an effect of a trusted layer.")
    : { occupant: { kind: "effect", name }, value };
}

function occupantOf(candidate: Candidate & { value: Expr }): Occupant {
  switch (candidate.kind) {
    case "instance":
      return { kind: "instance", id: candidate.marks[0]!.id };
    case "function":
      return { kind: "function", id: candidate.mark.id };
    case "method":
      return { kind: "method", id: candidate.mark.id, name: candidate.name };
    case "builtin":
    case "library":
    case "modelled":
      return { kind: candidate.kind, name: candidate.name };
    default:
      return { kind: "record" };
  }
}
