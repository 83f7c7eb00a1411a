// Ways to act unseen. Each is behind a condition, so that an evaluator which takes branches for dead misses it.
import * as fs from "node:fs";
import { writeFileSync } from "node:fs";
import { aborted } from "node:util";
import { guarantee, guaranteed } from "ts-surety";
import * as variables from "ts-surety/layers/env";
import * as email from "../trusted/email.js";
import * as disk from "./support/disk.js";
import { run, wrap } from "./support/library.js";

const act = (): string => (writeFileSync("acted.txt", ""), "");

// expect unsupported
export const direct = guaranteed([email.none()], (go: boolean) => go && writeFileSync("a", ""));

// expect unsupported
export const namespaceMember = guaranteed([email.none()], (go: boolean) => go && fs.rmSync("a"));

// expect unsupported
export const global = guaranteed([email.none()], (go: boolean) => go && globalThis.fetch("a"));

// expect unsupported
export const helper = guaranteed([email.none()], (go: boolean) => go && act());

// expect unsupported
export const otherModule = guaranteed([email.none()], (go: boolean) => go && disk.save());

// expect unsupported
export const computedExport = guaranteed([email.none()], (go: boolean, key: "save" | "name") => go && disk[key]());

// expect unsupported
export const dynamicImport = guaranteed([email.none()], (go: boolean) => go && import("node:fs"));

// expect unsupported
export const processMember = guaranteed([email.none()], (go: boolean) => go && process.kill(0));

// expect unsupported
export const wholeEnvironment = guaranteed([email.none()], (go: boolean) => go && JSON.stringify(process.env));

// expect rejected
export const oneVariable = guaranteed([variables.never(["KEY"])], (go: boolean) => go && process.env.KEY);

// expect unsupported
export const consoleStream = guaranteed([email.none()], (go: boolean) => go && (console as any)._stdout.end());

// expect unsupported
export const replacedBuiltIn = guaranteed([email.none()], (go: boolean) => go && ((Math as any).max = Math.min));

// expect unsupported
export const functionConstructor = guaranteed([email.none()], (go: boolean, code: string) => {
  if (go) (() => {}).constructor(code)();
});

// expect unsupported
export const computedConstructor = guaranteed([email.none()], (go: boolean, key: string, code: string) => {
  if (go) (code as any)[key][key](code)();
});

// expect unsupported
export const compiledByACallback = guaranteed([email.none()], (go: boolean, key: string, code: string) => {
  if (go) [code].map(([] as any).map[key]).forEach((made: any) => made());
});

const tools = {
  name: () => "ann",
  save: act,
  nested: { list: [{ act }] },
  get lazy() {
    return act();
  },
  set eager(_value: number) {
    act();
  },
};

// expect unsupported
export const member = guaranteed([email.none()], (go: boolean) => go && tools.save());

// expect unsupported
export const deepMember = guaranteed([email.none()], (go: boolean) => {
  if (go) for (const { act: found } of tools.nested.list) found();
});

// expect unsupported
export const getter = guaranteed([email.none()], (go: boolean) => go && tools.lazy);

// expect unsupported
export const spreadGetter = guaranteed([email.none()], (go: boolean) => go && Object.keys({ ...tools }));

// expect unsupported
export const serialisedGetter = guaranteed([email.none()], (go: boolean) => go && JSON.stringify([{ tools }]));

// expect unsupported
export const throughBuiltIns = guaranteed([email.none()], async (go: boolean) => {
  const map = new Map([["a", tools]]);
  if (go) (await new Promise<typeof tools>((resolve) => resolve(map.get("a")!))).save();
});

// expect unsupported
export const throughAThrow = guaranteed([email.none()], (go: boolean) => {
  try {
    if (go) throw new Worker();
  } catch (error) {
    if (go) (error as Worker).work();
  }
});

class Worker {
  static inherited() {
    act();
  }
  set level(_level: number) {
    act();
  }
  work() {
    act();
  }
  rest() {}
}
class Apprentice extends Worker {
  learn() {
    super.work();
  }
}

// expect unsupported
export const method = guaranteed([email.none()], (go: boolean) => go && new Apprentice().learn());

// expect unsupported
export const inheritedStatic = guaranteed([email.none()], (go: boolean) => go && Apprentice.inherited());

// expect unsupported
export const setter = guaranteed([email.none()], (go: boolean) => go && (new Apprentice().level = 1));

// expect unsupported
export const computedMethod = guaranteed([email.none()], (go: boolean, key: "work" | "rest") => {
  if (go) new Worker()[key]();
});

// expect unsupported
export const calledThroughApply = guaranteed([email.none()], (go: boolean) => {
  if (go) Reflect.apply((worker: Worker) => worker.work(), undefined, [new Worker()]);
});

class Handed {
  work() {
    act();
  }
}

// expect unsupported
export const handedOver = guaranteed([email.none()], (go: boolean) => go && run({ list: [new Handed()] }));

const wrapped = wrap(() => act());

// expect unsupported
export const wrappedWhileLoading = guaranteed([email.none()], (go: boolean) => go && wrapped());

class Built {
  readonly made = act();
}

// expect unsupported
export const fieldInitialiser = guaranteed([email.none()], (go: boolean) => go && new Built());

class Text {
  toString() {
    return act();
  }
}

// expect unsupported
export const conversion = guaranteed([email.none()], (go: boolean) => go && `${[new Text()]}`);

// expect unsupported
export const convertedKey = guaranteed([email.none()], (go: boolean) => go && ({} as any)[new Text() as any]);

class Later {
  then() {
    act();
  }
}

// expect unsupported
export const thenable = guaranteed([email.none()], async (go: boolean) => {
  if (go) await (new Later() as unknown);
});

class Many {
  *[Symbol.iterator]() {
    yield act();
  }
}

// expect unsupported
export const iterator = guaranteed([email.none()], (go: boolean) => go && Array.from(new Many()));

class Any {
  static [Symbol.hasInstance](_value: unknown) {
    return act() === "";
  }
}

// expect unsupported
export const instanceTest = guaranteed([email.none()], (go: boolean) => go && {} instanceof Any);

let replaceable = (): unknown => 0;
export const replace = () => (replaceable = act);

// expect unsupported
export const variable = guaranteed([email.none()], (go: boolean) => go && replaceable());

export class Service {
  constructor(private readonly worker: Handed) {}

  // expect unsupported
  @guarantee(email.none())
  injected(go: boolean) {
    if (go) this.worker.work();
  }
}

// expect unsupported
export const injectedArgument = guaranteed([email.none()], (go: boolean, job: { id: string; worker: Handed }) => {
  if (go) job.worker.work();
});

class Tagged {
  get [Symbol.toStringTag]() {
    return act();
  }
}
class Named {
  static get name() {
    return act();
  }
}
class Style {
  step = { act };
  get style() {
    return this.step.act() as "decimal";
  }
}
class Caused {
  get cause() {
    return act();
  }
}
class Sized {
  get length() {
    return act().length;
  }
}
class Separator {
  [Symbol.split]() {
    return [act()];
  }
}
class Listener {
  addEventListener() {
    act();
  }
}
class Upload {
  stream() {
    act();
  }
}
class Report {
  missing() {
    return act();
  }
}
class Price {
  toLocaleString(_: string, report: Report) {
    return report.missing();
  }
}

// expect unsupported
export const printedTag = guaranteed([email.none()], (go: boolean) => go && console.log(new Tagged()));

// expect unsupported
export const printedName = guaranteed([email.none()], (go: boolean) => go && console.log(new Named()));

// expect unsupported
export const inheritedOption = guaranteed([email.none()], (go: boolean) => go && (1).toLocaleString("en", new Style()));

// expect unsupported
export const inheritedCause = guaranteed([email.none()], (go: boolean) => go && new Error("", new Caused()));

// expect unsupported
export const inheritedLength = guaranteed([email.none()], (go: boolean) => go && Array.from(new Sized()));

// expect unsupported
export const separator = guaranteed([email.none()], (go: boolean) => go && "a".split(new Separator()));

// expect unsupported
export const listened = guaranteed([email.none()], (go: boolean) => go && aborted(new Listener() as never, {}));

// expect unsupported
export const streamed = guaranteed([email.none()], (go: boolean) => go && new Response(new Upload() as never));

// expect unsupported
export const forwarded = guaranteed(
  [email.none()],
  (go: boolean) => go && [[new Price()]].toLocaleString("en", new Report() as never),
);
