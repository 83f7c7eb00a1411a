// Runs a program in Node, with the dice or a counterexample deciding what each effect does and when it settles.
import fs from "node:fs";
import { setImmediate as microtasksDone } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import ts from "typescript";
import { standIn } from "./oracle.mjs";
import { literal, outsideValue, PARAMETERS, RESULTS } from "./values.mjs";

export const LAYER_SOURCE = fs.readFileSync(new URL("fixtures/layer.ts", import.meta.url), "utf8");

const SYNCHRONOUS = ["fx.note", "fx.wipe", "fx.read", "fx.latch"];
const MAX_ITERATIONS = 3_000;

/** Makes every loop call `tick`, since a generated loop need not end. */
function countIterations(context) {
  const { factory } = context;
  const tick = () =>
    factory.createExpressionStatement(factory.createCallExpression(factory.createIdentifier("tick"), [], []));
  const visit = (node) =>
    ts.visitEachChild(
      node,
      (child) =>
        ts.isIterationStatement(node, false) && child === node.statement
          ? factory.createBlock([tick(), visit(child)])
          : visit(child),
      context,
    );
  return visit;
}

/** A function that evaluates the module afresh. */
export function compile(source) {
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS };
  const { outputText } = ts.transpileModule(source, { compilerOptions, transformers: { before: [countIterations] } });
  const evaluate = new Function("exports", "require", "setTimeout", "tick", outputText);
  return (world) => {
    const exports = {};
    evaluate(exports, (name) => (name === "ts-surety" ? surety : layer), world?.sleep, world?.tick);
    return exports;
  };
}

let current;
const surety = standIn((effect, args) => current.perform(effect, args));
const layer = compile(LAYER_SOURCE)();

// Programs drop rejected promises on purpose.
for (const event of ["unhandledRejection", "rejectionHandled"]) process.on(event, () => {});

/** For a guarantee's text, such as `fx.countAtMost(n)`, the claim that it stands for at a run's inputs. */
export function claimOf(text) {
  const build = new Function("fx", "onlyEffects", "unconstrained", `{ ${Object.keys(PARAMETERS)} }`, `return ${text}`);
  return (inputs) => build(layer, surety.onlyEffects, surety.unconstrained, inputs);
}

export const meetsRequires = ({ effect, args }) => effect.spec.requires?.(...args) ?? true;

class World {
  calls = [];
  log = [];
  pending = [];
  clock = 0;
  iterations = 0;
  ending;

  /** `script` is a counterexample's trace. Without one, the dice decide. */
  constructor(d, script) {
    this.d = d;
    this.script = script && [...script];
    this.failureRate = script ? d.pick([0, 0, 0, 0.3]) : d.pick([0, 0, 0.15, 0.5]);
    this.promptRate = d.pick([0, 0, 0.5, 1]);
  }

  tick = () => {
    if (++this.iterations > MAX_ITERATIONS) throw new Error("The loop is too long.");
  };

  sleep = (wake) => void this.pending.push(wake);

  perform(effect, liveArgs) {
    const synchronous = SYNCHRONOUS.includes(effect.effectName);
    if (this.ending) throw new Error("The run has ended.");
    const args = structuredClone(liveArgs);
    const { outcome, result } = this.decide(effect, args, synchronous);
    const call = { effect, args, started: this.clock++, settled: Infinity, returned: false };
    const shown = `#${this.calls.push(call)} ${effect.effectName}(${args.map(literal).join(", ")})`;
    const settle = () => {
      if (!this.ending) {
        Object.assign(call, { settled: this.clock++, returned: outcome === "returns", result });
        this.log.push(`${shown} ${outcome}${call.returned && result !== undefined ? ` ${literal(result)}` : ""}`);
      }
      if (outcome !== "returns") throw new Error("The effect failed.");
      return structuredClone(result);
    };
    if (synchronous || outcome === "throws") return settle();
    if (this.d.chance(this.promptRate)) return new Promise((resolve) => resolve(settle()));
    this.log.push(`${shown} starts`);
    return new Promise((resolve, reject) =>
      this.pending.push(() => {
        try {
          resolve(settle());
        } catch (error) {
          reject(error);
        }
      }),
    );
  }

  decide(effect, args, synchronous) {
    const { d, script } = this;
    const invented = RESULTS[effect.effectName]?.(d, ...args);
    const candidates = script?.filter((step) => step.effect === effect.effectName) ?? [];
    const step = candidates.find((candidate) => isDeepStrictEqual(candidate.args, args)) ?? candidates[0];
    if (step) script.splice(script.indexOf(step), 1);
    if (step && step.outcome !== "refused") {
      const result = step.result ?? invented;
      // A result that `ensures` rules out is a call that threw.
      const allowed = step.outcome !== "returns" || (effect.spec.ensures?.(result, ...args) ?? true);
      return { outcome: allowed ? step.outcome : "throws", result };
    }
    if (!d.chance(this.failureRate)) return { outcome: "returns", result: invented };
    return { outcome: synchronous || d.chance(0.3) ? "throws" : "rejects" };
  }

  /** Code outside the run changes the module's state, if the program lets it. */
  disturb(program) {
    if (!program.disturb || !this.d.chance(0.5)) return;
    const value = outsideValue(this.d);
    this.log.push(`disturb(${literal(value)})`);
    program.disturb(value);
  }

  end(ending) {
    this.ending = ending;
    this.log.push(`the entry ${ending}`);
  }
}

/** One run, or nothing if it was cut short. */
export async function runOnce(load, inputs, d, script) {
  const world = (current = new World(d, script));
  const program = load(world);
  world.disturb(program);
  try {
    const result = program.entry(...Object.values(structuredClone(inputs)));
    if (result instanceof Promise)
      result.then(
        () => world.end("returns"),
        () => world.end("throws"),
      );
    else world.end("returns");
  } catch {
    world.end("throws");
  }
  await microtasksDone();
  while (!world.ending && world.pending.length > 0) {
    world.disturb(program);
    do world.pending.splice(d.below(world.pending.length), 1)[0]();
    while (world.pending.length > 0 && d.chance(0.15));
    await microtasksDone();
  }
  const { calls, ending, log, iterations } = world;
  return iterations > MAX_ITERATIONS ? undefined : { inputs, calls, ending, log };
}
