// Resolves the arguments that name something outside the program: at each call, and when a run opens.
import { SuretyError } from "./error.js";
import type { Args, EffectRecord, Plan } from "./model.js";
import { registry } from "./registry.js";
import { isAsyncFunction, isThenable, show } from "./values.js";

const MOST_LISTED = 20;

/** Returns a promise only if a resolver does, so that a body starts at its call whenever it can. */
export function resolveIdentifiers(
  effect: EffectRecord,
  args: Args,
  canWait: boolean,
  from = 0,
): Promise<void> | undefined {
  for (let index = from; index < effect.identifiers.length; index++) {
    const [word, identifier] = effect.identifiers[index]!;
    if ("quiet" in identifier) continue;
    const id = identifier.of(...args);
    const answer = "known" in identifier ? identifier.known() : identifier.exists(id);
    const judge = (found: unknown): void => {
      if ("known" in identifier) demandKnown(word, id, [...(found as Iterable<string>)]);
      else if (!found) throw unknownIdentifier(word, id);
    };
    if (!isThenable(answer)) {
      judge(answer);
    } else if (canWait) {
      return Promise.resolve(answer)
        .then(judge)
        .then(() => resolveIdentifiers(effect, args, canWait, index + 1));
    } else {
      abandon(answer);
      throw new SuretyError(
        "unknown-identifier",
        `${effect.name} is synchronous, so it cannot wait for its ${word} resolver. Make its body async.`,
      );
    }
  }
  return undefined;
}

/** Resolves the constants in a receipt, asking each `known` once. Asynchronous ones are skipped unless `canWait`. */
export function preflight(plan: Plan, canWait: boolean): Promise<unknown> | undefined {
  const answers = new Map<unknown, string[] | Promise<string[]>>();
  const waiting: Promise<void>[] = [];
  for (const { effect, word, id } of plan.receipt?.preflight ?? []) {
    const identifier = registry.effects.get(effect)?.identifiers.find(([name]) => name === word)?.[1];
    if (!identifier || !("known" in identifier) || (!canWait && isAsyncFunction(identifier.known))) continue;
    let known = answers.get(identifier.known);
    if (!known) {
      const answer = identifier.known();
      known = isThenable(answer) ? Promise.resolve(answer).then((names) => [...names]) : [...answer];
      answers.set(identifier.known, known);
    }
    if (Array.isArray(known)) demandKnown(word, id, known);
    else waiting.push(abandon(known.then((names) => demandKnown(word, id, names))));
  }
  return canWait && waiting.length > 0 ? Promise.all(waiting) : undefined;
}

/** Lets a promise that nobody may await reject without ending the process. */
function abandon<P extends PromiseLike<unknown>>(promise: P): P {
  promise.then(undefined, () => {});
  return promise;
}

function demandKnown(word: string, id: string, known: string[]): void {
  if (!known.includes(id)) throw unknownIdentifier(word, id, known);
}

/**
 * The error for a name that names nothing, with the nearest of `known` as a suggestion. For an effect's body to throw
 * where `identifiers` cannot express the check, as with a list of names.
 */
export function unknownIdentifier(word: string, id: string, known?: readonly string[]): SuretyError {
  let message = `no ${word} ${show(id)}`;
  if (known) {
    const names = known.map(String).sort();
    const near = nearest(String(id), names);
    const listed = names.slice(0, MOST_LISTED).map((name) => show(name).replace(/^"|"$/g, ""));
    if (names.length > MOST_LISTED) listed.push(`and ${names.length - MOST_LISTED} more`);
    message += `${near === undefined ? "." : `; did you mean ${show(near)}?`} Known: ${listed.join(", ") || "none"}`;
  }
  return new SuretyError("unknown-identifier", message);
}

/** The name that differs least, ignoring case, if at most a third of it differs. */
export function nearest(id: string, names: string[]): string | undefined {
  let best: string | undefined;
  let bound = Math.floor(id.length / 3) + 1;
  for (const name of id.length > 200 ? [] : names) {
    const distance = editDistance(id.toLowerCase(), name.toLowerCase());
    if (distance < bound) [best, bound] = [name, distance];
  }
  return best;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + Number(a[i] !== b[j])));
    row = next;
  }
  return row[b.length]!;
}
