// A stand-in for `ts-surety` that shares no code with it. A claim is a plain test of a finished run:
//   run:  { calls, ending: "returns" | "throws" }, with no `ending` if it was cut at a refused call.
//   call: { effect, args, result, started, settled, returned }, where `settled` is Infinity while it is pending.

const holds = (test) => ({ holds: test });
const onReturn = (test) => holds((run) => run.ending !== "returns" || test(run));
const callsOf = (run, target) => run.calls.filter((call) => call.effect === target);

function partialSums(numbers) {
  let sum = 0;
  return numbers.map((number) => (sum += number));
}

/** The built-in one is many times slower, and took a third of the time to generate a program. */
function flatMapped(list, expand) {
  const all = [];
  for (const each of list) for (const item of expand(each)) all.push(item);
  return all;
}

/** `from` gives the items `{ call, args }` that one call of a run adds. */
function selection(from) {
  const items = (run) => flatMapped(run.calls, (call) => from(call, run));
  const completed = (run) => items(run).filter(({ call }) => call.returned);
  const flatMap = (expand) => selection((call, run) => flatMapped(from(call, run), (item) => expand(item.args, call)));
  const within = (group, select, limit) =>
    partialSums(group.map(({ args }) => select(...args))).every((sum) => sum <= limit);
  const sum = (select) => ({
    atMost: (limit) => holds((run) => within(items(run), select, limit)),
    atLeast: (limit) =>
      onReturn((run) => completed(run).reduce((total, { args }) => total + select(...args), 0) >= limit),
  });
  const groupSum = (key, select) => ({
    atMost: (limit) =>
      holds((run) => {
        const groups = new Map();
        for (const item of items(run)) groups.set(key(...item.args), [...(groups.get(key(...item.args)) ?? []), item]);
        return [...groups.values()].every((group) => within(group, select, limit));
      }),
  });
  return {
    from,
    completed,
    where: (test) => flatMap((args, call) => (test(...args) ? [{ call, args }] : [])),
    map: (select) => flatMap((args, call) => [{ call, args: [select(...args)] }]),
    flatMap: (select) => flatMap((args, call) => Array.from(select(...args), (value) => ({ call, args: [value] }))),
    concat: (other) => selection((call, run) => [...from(call, run), ...other.from(call, run)]),
    running: (select, key = () => 0) =>
      selection((call, run) => {
        const before = items(run).filter((item) => item.call.started < call.started);
        return from(call, run).map(({ args }, index, own) => {
          const sameKey = [...before, ...own.slice(0, index + 1)].filter((item) =>
            [key(...item.args)].includes(key(...args)),
          );
          return { call, args: [partialSums(sameKey.map((item) => select(...item.args))).at(-1), ...args] };
        });
      }),
    every: (test) => holds((run) => items(run).every(({ args }) => test(...args))),
    none: () => holds((run) => items(run).length === 0),
    distinct: (key) => holds((run) => new Set(items(run).map(({ args }) => key(...args))).size === items(run).length),
    after: (target, match = () => true) =>
      holds((run) =>
        items(run).every(({ call, args }) =>
          callsOf(run, target).some(
            (earlier) => earlier.returned && earlier.settled < call.started && match(args, earlier),
          ),
        ),
      ),
    afterLatest: (target, same, match) =>
      holds((run) =>
        items(run).every(({ call, args }) => {
          const [latest] = callsOf(run, target)
            .filter((earlier) => earlier.returned && earlier.settled < call.started && same(args, earlier))
            .sort((a, b) => b.settled - a.settled);
          return latest !== undefined && match(args, latest);
        }),
      ),
    followedBy: (target, match = () => true) =>
      onReturn((run) =>
        items(run).every(({ call, args }) =>
          callsOf(run, target).some(
            (later) => later.returned && later.started > call.settled && match(args, later.args),
          ),
        ),
      ),
    notAfter: (target, match = () => true) =>
      holds((run) =>
        items(run).every(({ call, args }) =>
          callsOf(run, target).every((earlier) => !(earlier.started < call.started && match(args, earlier))),
        ),
      ),
    some: (test) => onReturn((run) => completed(run).some(({ args }) => test(...args))),
    sharesValue: (other, key) =>
      onReturn((run) => {
        const keys = new Set(other.completed(run).map(({ args }) => key(...args)));
        return completed(run).some(({ args }) => keys.has(key(...args)));
      }),
    count: () => sum(() => 1),
    sum,
    groupBy: (key) => ({ count: () => groupSum(key, () => 1), sum: (select) => groupSum(key, select) }),
  };
}

function state(name, initial) {
  const everyKey = (run, test, excuseFailed) => {
    const writes = run.calls.flatMap((call) =>
      [call.effect.spec.sets?.(...call.args) ?? []]
        .flat()
        .filter((write) => write.name === name)
        .map((write) => ({ ...call, ...write })),
    );
    return writes.every(({ key }) => {
      const own = writes.filter((write) => write.key === key);
      const latest = own.at(-1);
      if (excuseFailed && !latest.returned && latest.settled < Infinity) return true;
      // A value may be the final one unless a write that surely happened began after its own was over.
      return [{ value: initial, settled: -1 }, ...own]
        .filter((write) => !own.some((later) => later.returned && later.started > write.settled))
        .every(({ value }) => test(value, key));
    });
  };
  return {
    set: (key, value) => ({ name, key, value }),
    onReturn: (test) => onReturn((run) => everyKey(run, test, false)),
    onExit: (test) => holds((run) => !run.ending || everyKey(run, test, run.ending === "throws")),
  };
}

/** The module. `perform(effect, args)` decides what each call of an effect does. */
export function standIn(perform) {
  return {
    effect(effectName, _body, spec = {}) {
      const target = Object.assign((...args) => perform(target, args), { effectName, spec });
      return target;
    },
    contract: (_name, build) => build,
    calls: (target) => selection((call) => (call.effect === target ? [{ call, args: call.args }] : [])),
    results: (target) =>
      selection((call) =>
        call.effect === target && call.returned ? [{ call, args: [call.result, ...call.args] }] : [],
      ),
    allOf: (...claims) => holds((run) => claims.every((claim) => claim.holds(run))),
    state,
    policyFor() {},
    onlyEffects: (...targets) => holds((run) => run.calls.every((call) => targets.includes(call.effect))),
    unconstrained: () => holds(() => true),
    guaranteed: (_contracts, entry) => entry,
  };
}
