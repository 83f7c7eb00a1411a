// All that the calls of one effect must pass in one run and in those around it, gathered at the first such call.
import { SuretyError } from "./error.js";
import type { EffectRecord, Passage, Run } from "./model.js";
import { routeOf } from "./plan.js";

/** Throws unless the run, and each that encloses it, may call the effect now. */
export function demandOpen(innermost: Run, effect: EffectRecord): Passage {
  for (let run: Run | undefined = innermost; run; run = run.parent) {
    if (run.closed) throw ended(run, effect);
    if (run.failure) throw run.failure;
    // Its policy may have come since the passage was gathered.
    if (effect.revision > run.plan.revision) routeOf(run.plan, effect);
  }
  const { lastPassage } = innermost;
  return lastPassage?.effect === effect ? lastPassage : (innermost.lastPassage = passageOf(innermost, effect));
}

function ended({ plan }: Run, { name }: EffectRecord): SuretyError {
  return new SuretyError("run-ended", `${name} was called after ${plan.name} had ended. Await the work inside it.`);
}

function passageOf(innermost: Run, effect: EffectRecord): Passage {
  // Many runs make just one call, and those need no map.
  const { lastPassage } = innermost;
  if (lastPassage) (innermost.passages ??= new Map()).set(lastPassage.effect, lastPassage);
  return innermost.passages?.get(effect) ?? gather(innermost, effect);
}

function gather(innermost: Run, effect: EffectRecord): Passage {
  const route = routeOf(innermost.plan, effect);
  const passage: Passage = {
    run: innermost,
    effect,
    route,
    starts: [],
    settles: [],
    quotas: [],
    results: [],
    keepsResult: false,
  };
  for (let run: Run | undefined = innermost; run; run = run.parent) {
    const { watchers, quotas, keepsResult, result } = run === innermost ? route : routeOf(run.plan, effect);
    for (const index of watchers) {
      const watcher = { run, monitor: run.monitors[index]!, contract: run.plan.rules[index]!.contract };
      if (watcher.monitor.start) passage.starts.push(watcher);
      if (watcher.monitor.settle) passage.settles.push(watcher);
    }
    for (const quota of quotas) passage.quotas.push(quota);
    // Each proof has read the result as far as its own receipt says.
    if (result && (!result.isIgnored || keepsResult)) passage.results.push(result.type);
    passage.keepsResult ||= keepsResult;
  }
  return passage;
}
