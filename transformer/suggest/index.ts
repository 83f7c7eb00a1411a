// `surety suggest`: the strongest guarantees that the layers offer and the prover accepts of a function as it is.
import type * as TS from "typescript";
import { overlap } from "../../runtime/adopted/paths.js";
import type { DataType } from "../../runtime/data-type.js";
import type { Analysis } from "../engine/index.js";
import { isOutOfReach, tolerantMachine } from "../engine/layers.js";
import { prove } from "../engine/prove.js";
import type { Effect } from "../evaluate/trace.js";
import type { Expr } from "../ir/nodes.js";
import type { Entry, Program } from "../ir/program.js";
import type { Proof } from "../kernel/proof.js";
import { type Declared, factoryIn, inventoryOf, subjectsOf } from "../lint/inventory.js";
import { claimsAt, parametersOfContract, sampleArguments } from "../lint/samples.js";
import { memoised } from "../memoised.js";
import { findingsOf } from "../report/findings.js";
import { z3 } from "../smt/z3.js";
import { guaranteeOfPart, partsOf } from "./arguments.js";
import { type Seen, stringsSeen, withWiderNames } from "./constants.js";
import { strongestLists } from "./flows.js";
import { leastList, leastNumber } from "./search.js";
import { spellingsIn } from "./spelling.js";
import { type Subject, subjectsIn } from "./subjects.js";

export interface Suggestion extends Subject {
  effects: string[];
  /** `missing` is the file to import the contract from, if this one does not yet. One that `isComputed` mentions arguments. */
  guarantees: { text: string; says: string; missing?: string; isComputed: boolean }[];
  /** Why the function would not be proved, whatever it stated. */
  obstacles: string[];
}

interface Offer extends Declared {
  params: DataType[];
  /** The names of the effects that it is about, or paths that match them. */
  subjects: string[];
  /** If it is about where information goes: the same of its sources, and whether only some of their fields count. */
  sources?: { subjects: string[]; hasFields: boolean };
}

type Argument = number | string | string[];

/** Each name costs a proof, and a list any longer is no allowlist that a person would keep. */
const MAX_NAMES = 32;

export function* suggest(analysis: Analysis, file: TS.SourceFile): Generator<Suggestion> {
  const { program } = analysis.lowered;
  const offers = offersOf(analysis);
  const spell = spellingsIn(analysis, file);
  for (const subject of subjectsIn(analysis, file)) {
    const { entry } = subject;
    const bare = prove(entry, program, z3());
    const effects = bare.effects.map(({ name }) => name);
    const errors = findingsOf(entry, bare, false).filter(({ severity }) => severity === "error");
    const seen = bare.problems.length > 0 ? undefined : stringsSeen(entry, program);
    const layers = new Set(offers.filter((offer) => isAbout(offer, effects)).map(({ span }) => span.file));

    const guarantees = offers.flatMap((offer) => {
      // Of a layer that it uses, a function can also promise what it does not do.
      if (!seen || !(isAbout(offer, effects) || (layers.has(offer.span.file) && offer.params.length === 0))) return [];
      if (offer.sources && !isAbout(offer.sources, effects)) return [];
      const proofAt = memoised((args: string) =>
        prove(stating(entry, offer, JSON.parse(args)), program, z3(), { explain: false }),
      );
      const holds = (...args: Argument[]): boolean => guaranteeOf(proofAt(JSON.stringify(args)))?.verdict === "proved";
      const args = argumentsFor(offer, seen, holds);
      const { name, missing } = spell(offer.global);
      const part = args ? undefined : firstPart(entry, offer, program);
      const proof = args ? proofAt(JSON.stringify(args)) : part?.proof;
      if (!proof || proof.warnings.some(({ kind }) => kind === "idle" || kind === "trivial")) return [];
      const text = `${name}(${part?.text ?? args!.map(written).join(", ")})`;
      return [{ text, says: guaranteeOf(proof)!.says, missing, isComputed: part !== undefined }];
    });
    yield { ...subject, effects, guarantees, obstacles: errors.map(({ message }) => message) };
  }
}

const isAbout = ({ subjects }: Pick<Offer, "subjects">, effects: string[]): boolean =>
  subjects.some((path) => effects.some((name) => overlap(path, name)));

const guaranteeOf = ({ obligations, problems }: Proof): Proof["obligations"][number] | undefined =>
  problems.length > 0 ? undefined : obligations.find(({ kind }) => kind === "guarantee");

/** For a contract that no constant will do for: the first part of the entry's arguments that does. */
function firstPart(
  entry: Entry,
  { global, name, params }: Offer,
  program: Program,
): { text: string; proof: Proof } | undefined {
  for (const part of params.length === 1 ? partsOf(entry, params[0]!) : []) {
    const guarantees = [guaranteeOfPart(entry, global, name, part)];
    const proof = prove({ ...entry, guarantees }, program, z3(), { explain: false });
    if (guaranteeOf(proof)?.verdict === "proved") return { text: part.text, proof };
  }
  return undefined;
}

const written = (arg: Argument): string =>
  Array.isArray(arg) ? `[${arg.map(written).join(", ")}]` : JSON.stringify(arg);

function stating(entry: Entry, { global, name }: Offer, args: Argument[]): Entry {
  const { span } = entry;
  const constant = (value: Argument): Expr =>
    Array.isArray(value) ? { kind: "array", items: value.map(constant) } : { kind: "literal", value };
  const expr: Expr = { kind: "call", callee: { kind: "global", id: global, span }, args: args.map(constant), span };
  return { ...entry, guarantees: [{ expr, text: name, span }] };
}

/** The strings that a type allows: among `names`, or its own if it lists them. */
function candidates(type: DataType, names: string[]): string[] {
  if (type.kind === "union") return type.of.flatMap((each) => candidates(each, names));
  if (type.kind === "literal") return typeof type.value === "string" ? [type.value] : [];
  return type.kind === "string" ? names : [];
}

function argumentsFor(offer: Offer, seen: Seen[], holds: (...args: Argument[]) => boolean): Argument[] | undefined {
  const { params, sources } = offer;
  const at = (about: Pick<Offer, "subjects">): Seen[] => seen.filter(({ effect }) => isAbout(about, [effect]));
  const names = withWiderNames(at(offer).flatMap(({ texts }) => texts)).slice(0, MAX_NAMES);
  const takesLists = [1, 2].includes(params.length) && params.every(({ kind }) => kind === "array");
  if (!sources || !takesLists) return tightest(params, names, holds);
  const secrets = new Set(at(sources).flatMap(({ given, listed }) => (sources.hasFields ? listed : given)));
  return strongestLists([...secrets].slice(0, MAX_NAMES), params[1] && names, holds);
}

function tightest(
  params: DataType[],
  names: string[],
  holds: (...args: Argument[]) => boolean,
): Argument[] | undefined {
  const [type, another] = params;
  if (!type) return holds() ? [] : undefined;
  if (another) return undefined;
  // What holds of a name that is nowhere in the code is a promise to avoid that name, and any name would do.
  const oneName = (): string | undefined =>
    type.kind === "string" && holds("/no-such-name") ? undefined : candidates(type, names).find((name) => holds(name));
  const found =
    type.kind === "number"
      ? leastNumber(holds)
      : type.kind === "array"
        ? leastList(candidates(type.element, names), holds)
        : oneName();
  return found === undefined ? undefined : [found];
}

const pathsOf = ({ name, paths }: Effect): readonly string[] => paths ?? [name];

function offersOf(analysis: Analysis): Offer[] {
  const inventory = inventoryOf(analysis);
  return inventory.contracts.flatMap((declared) => {
    try {
      const m = tolerantMachine(analysis.lowered.program);
      const factory = factoryIn(m, declared);
      const params = declared.isWhole ? parametersOfContract(analysis, factory, declared.global) : undefined;
      if (!params || params.rest) return [];
      const { claims = [] } = claimsAt(m, factory, sampleArguments(params, { kind: "literal" }, factory.span));
      const subjects = claims.flatMap((claim) => subjectsOf(m, claim, inventory).flatMap(pathsOf));
      const flows = claims.flatMap(({ flow }) => flow ?? []);
      const sources = flows[0] && {
        subjects: flows.flatMap(({ source }) => source.flatMap(({ effect }) => pathsOf(effect))),
        hasFields: flows.some(({ fields }) => fields),
      };
      return [{ ...declared, params: params.elements.slice(0, params.required), subjects, sources }];
    } catch (error) {
      if (isOutOfReach(error)) return [];
      throw error;
    }
  });
}
