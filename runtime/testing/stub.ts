import { copyResult } from "../adopted/copy.js";
import { clone } from "../clone.js";
import type { Args, Callback, EffectRecord } from "../model.js";
import { unseal } from "../registry.js";
import type { AnyCallable, Callable } from "../types.js";
import { demandTestSetting } from "./guard.js";

/** A change to effects that lasts until it is restored, by hand or by `using`. */
export interface Recording<Call> {
  /** The calls that reached a body, in order. A refused call does not. */
  readonly calls: Call[];
  restore(): void;
  [Symbol.dispose](): void;
}

export interface StubOptions {
  /** The names that exist, by the word in the effect's `identifiers`, in place of the layer's own resolver. */
  known?: Record<string, readonly string[]>;
}

/**
 * Replaces an effect's body for the whole process. Everything else stays on: the receipt, `requires`, the monitor,
 * argument types, identifiers and `ensures`.
 *
 * @example
 * using sent = stub(sendEmail, () => {});
 * await remind("bob@example.com");
 * expect(sent.calls).toEqual([["bob@example.com", "Your invoice is due."]]);
 */
export function stub<A extends unknown[], R>(
  target: Callable<A, R>,
  body: NoInfer<(...args: A) => R | Awaited<R>>,
  { known = {} }: StubOptions = {},
): Recording<A> {
  demandTestSetting("stub");
  const effect = unseal("effect", target);
  const stray = Object.keys(known).find((word) => !effect.identifiers.some(([name]) => name === word));
  if (stray !== undefined) throw new TypeError(`${effect.name} has no identifier called ${JSON.stringify(stray)}.`);

  const calls: A[] = [];
  const undo = patch(effect, {
    body: logged(body as Callback, (args) => calls.push(args as A)),
    identifiers: effect.identifiers.map(([word, identifier]) => [
      word,
      Object.hasOwn(known, word) ? { of: identifier.of, known: () => known[word]! } : identifier,
    ]),
  });
  return recording(calls, [undo]);
}

/** Lists the calls of several effects in one order, and leaves their bodies, real or stubbed, to run. */
export function recordCalls(...targets: AnyCallable[]): Recording<{ effect: string; args: unknown[] }> {
  demandTestSetting("recordCalls");
  const calls: { effect: string; args: Args }[] = [];
  const undos = targets
    .map((target) => unseal("effect", target))
    .map((effect) => patch(effect, { body: logged(effect.body, (args) => calls.push({ effect: effect.name, args })) }));
  return recording(calls, undos);
}

function logged(body: Callback, log: (args: Args) => void): Callback {
  return function (this: unknown, ...args) {
    // An adopted method is given a `this`, and its arguments may be more than plain data.
    log(this === undefined ? clone(args) : copyResult(args));
    return body.apply(this, args);
  };
}

type Patch = Partial<Pick<EffectRecord, "body" | "identifiers">>;

/** For each patched effect, its own parts and then the patches in force. */
const layers = new WeakMap<EffectRecord, Set<Patch>>();

/** Patches can be undone in any order, and more than once. */
function patch(effect: EffectRecord, change: Patch): () => void {
  const inForce = layers.get(effect) ?? new Set<Patch>([{ body: effect.body, identifiers: effect.identifiers }]);
  layers.set(effect, inForce.add(change));
  Object.assign(effect, change);
  return () => {
    inForce.delete(change);
    Object.assign(effect, ...inForce);
  };
}

function recording<Call>(calls: Call[], undos: (() => void)[]): Recording<Call> {
  const restore = (): void => undos.forEach((undo) => undo());
  return { calls, restore, [Symbol.dispose]: restore };
}
