// Turns a client that a program already has into effects, and declares effects that call back.
import { type Adoption, clientName, standIn } from "./adopted/client.js";
import { below, clashAmong, isPart, nameOfMethods } from "./adopted/paths.js";
import { declare } from "./effect.js";
import { registry, reserveName, seal } from "./registry.js";
import type { AdoptSpec, Effect, ScopeSpec } from "./types.js";
import { isScalar } from "./values.js";

/**
 * Makes each method of an existing client an effect, named `name.path.to.method`. Call it in a trusted layer, and
 * give the program the result in place of the client.
 *
 * @example
 * export const stripe = adopt("stripe", new Stripe(key), { benign: ["*.retrieve", "*.list"] });
 */
export function adopt<C extends object>(name: string, client: C, spec: AdoptSpec = {}): C {
  if (isScalar(client)) throw new TypeError(`adopt needs a client for ${name}, but got ${String(client as unknown)}.`);
  if (clientName(client)) throw new TypeError(`The client for ${name} is already adopted, as ${clientName(client)}.`);
  const { benign = [], scopes = [], transactions = [], effects = {}, outsideRuns = "refuse" } = spec;
  if (outsideRuns !== "refuse" && outsideRuns !== "allow") {
    throw new TypeError(`The outsideRuns of ${name} must be "refuse" or "allow".`);
  }
  demandMatches(name, client, [...benign, ...scopes, ...transactions, ...Object.keys(effects)]);
  const clash = clashAmong(Object.keys(effects));
  if (clash) throw new TypeError(`In the effects of ${name}, one method can match both ${clash.join(" and ")}.`);
  return adoptAs({ name, spec: { ...spec }, handsClient: true }, client);
}

/**
 * An effect that calls back, such as a transaction or a lock. The callback is the entry's own code, and runs inside
 * the run: at most `times` times, one at a time, and not after the scope has settled.
 *
 * @example
 * export const withLock = scope("locks.with", <T>(key: string, work: () => Promise<T>) => locks.acquire(key, work));
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- `never[]` would type unannotated parameters as never
export function scope<F extends (...args: any[]) => unknown>(name: string, body: F, spec: ScopeSpec = {}): F {
  if (typeof body !== "function") throw new TypeError("scope takes a name, then a function.");
  const kind = spec.transaction ? "transactions" : "scopes";
  return adoptAs({ name, spec: { [kind]: [""], effects: { "": { times: spec.times } } }, handsClient: false }, body);
}

function adoptAs<C extends object>(adoption: Omit<Adoption, "effects">, client: C): C {
  const { name, spec } = adoption;
  for (const { times = 1 } of Object.values(spec.effects ?? {})) {
    if (!Number.isInteger(times) || times < 1) throw new TypeError(`The times of ${name} must be 1, 2, 3 or so on.`);
  }
  reserveName("effect", name);
  return standIn({ ...adoption, effects: new Map() }, name, client) as C;
}

/**
 * The methods of an adopted client that these paths match, as one effect to make claims about.
 *
 * @example
 * calls(methods(prisma, "*.delete", "*.deleteMany")).none()
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the methods need not take the same arguments
export function methods(client: object, ...paths: [string, ...string[]]): Effect<any[], unknown> {
  const adopted = registry.clients.get(client);
  if (!adopted || paths.length === 0) throw new TypeError("methods takes an adopted client, then one or more paths.");
  demandMatches(adopted.name, adopted.real, paths);
  const name = nameOfMethods(adopted.name, paths);
  const handle = (): never => {
    throw new TypeError(`${name} stands for methods in claims. Call one of them on the client.`);
  };
  const key = `methods ${name}`;
  const group = registry.effects.get(key) ?? declare(key, handle, undefined);
  Object.assign(group, { name, paths: paths.map((path) => below(adopted.name, path)) });
  return seal("effect", group, Object.defineProperties(handle, { name: { value: name }, effectName: { value: name } }));
}

function demandMatches(name: string, client: object, paths: readonly string[]): void {
  const stray = paths.find((path) => !leadsToMethod(client, path.split(".")));
  if (stray !== undefined) throw new TypeError(`No method of ${name} matches ${JSON.stringify(stray)}.`);
}

/** What a method returns cannot be known without calling it, so a path is believed from its first `()` on. */
function leadsToMethod(value: unknown, [part, ...rest]: string[]): boolean {
  if (part === undefined || part === "()") return typeof value === "function";
  if (isScalar(value)) return false;
  const isCall = part.endsWith("()");
  const keys = part === "*" ? keysOf(value as object) : [isCall ? part.slice(0, -2) : part];
  return keys.some((key) => isPart(key) && leadsToMethod(propertyOf(value as object, key), isCall ? [] : rest));
}

function keysOf(value: object | null): string[] {
  return value ? [...Object.getOwnPropertyNames(value), ...keysOf(Object.getPrototypeOf(value) as object | null)] : [];
}

function propertyOf(value: object, key: string): unknown {
  try {
    return Reflect.get(value, key);
  } catch {
    return undefined;
  }
}
