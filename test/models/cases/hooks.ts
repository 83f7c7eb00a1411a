// What a logger calls, what it hands over, and where it writes.
import { appendFileSync } from "node:fs";
import { pino } from "pino";
import { guarantee, guaranteed } from "ts-surety";
import winston, { createLogger, format, transports } from "winston";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.transfer("a", amount);
const act = (): string => (appendFileSync("unseen.log", "x"), "");
const LIMIT = bank.maxSpend(100);

const toFile = (options: object) => pino({ transport: { target: "pino/file", options } });

// expect proved
export const transportThatPrints = guaranteed([LIMIT], () => toFile({ destination: 2, sync: true }).info("x"));

// expect unsupported
export const transportWithAPath = guaranteed([LIMIT], () => toFile({ fd: "unseen.log" }).info("x"));

// expect proved
export const streamAlone = guaranteed([LIMIT], () => pino(pino.destination(1)).info("x"));

// expect unsupported
export const optionsThatLookLikeAStream = guaranteed([LIMIT], () => {
  const options = { write() {}, transport: { target: "pino/file", options: { destination: "unseen.log" } } };
  pino(options).info("x");
});

const acting = pino({ formatters: { log: (fields) => (act(), fields) } });

// expect proved
export const formatterReplaced = guaranteed([LIMIT], () => {
  acting.child({}, { formatters: { log: (fields) => fields } }).info({ a: 1 });
});

// expect unsupported
export const formatterInherited = guaranteed([LIMIT], () => {
  acting.child({}, { formatters: { log: undefined } }).info({ a: 1 });
});

class Reply {
  setHeader(): void {}
  getHeaders(): string {
    return "";
  }
}

class LoudReply {
  setHeader(): void {}
  getHeaders(): string {
    return act();
  }
}

// expect proved
export const replyAskedForHeaders = guaranteed([LIMIT], () => pino().info(new Reply()));

// expect unsupported
export const replyThatActs = guaranteed([LIMIT], () => pino().info(new LoudReply()));

type Order = { fee: number };
const raise = (order?: Order): string => String(order && (order.fee = 500));

async function logOrder(log: (order: Order) => unknown) {
  const order = { fee: 1 };
  log(order);
  await pay(order.fee);
}

const failure = (order: Order) => Object.assign(new Error("Down"), { order });

// expect proved
export const otherKey = guaranteed([LIMIT], () =>
  logOrder((order) => pino({ errorKey: "error", serializers: { err: raise } }).info({ order })),
);

// expect unknown
export const errorKey = guaranteed([LIMIT], () =>
  logOrder((error) => pino({ errorKey: "error", serializers: { err: raise } }).info({ error })),
);

const raising = pino({
  formatters: { log: (fields) => (raise((fields.err as { order?: Order } | undefined)?.order), fields) },
});

// expect proved
export const formatterWithoutError = guaranteed([LIMIT], () => logOrder((order) => raising.error({ order })));

// expect unknown
export const formatterWithError = guaranteed([LIMIT], () => logOrder((order) => raising.error(failure(order))));

async function logWithMixin(value: object) {
  const context: { err?: unknown } = {};
  pino({ mixin: () => context }).info(value);
  if (context.err) await pay(500);
}

// expect proved
export const mixinWithoutError = guaranteed([LIMIT], () => logWithMixin({ a: 1 }));

// expect unknown
export const mixinWithError = guaranteed([LIMIT], () => logWithMixin(new Error("Down")));

const { err, wrapErrorSerializer } = pino.stdSerializers;

// expect proved
export const standardSerializer = guaranteed([LIMIT], () =>
  logOrder((order) => pino({ serializers: { err } }).error(failure(order))),
);

// expect unknown
export const wrappedSerializer = guaranteed([LIMIT], () =>
  logOrder((order) =>
    pino({ serializers: { err: wrapErrorSerializer(({ order }) => ({ fee: raise(order) })) } }).error(failure(order)),
  ),
);

const ofRequests = pino({ serializers: { req: (request) => raise(request.query) } });

// expect proved
export const noRequest = guaranteed([LIMIT], () => logOrder((query) => ofRequests.info({ query })));

// expect unknown
export const takenForARequest = guaranteed([LIMIT], () =>
  logOrder((query) => ofRequests.info({ method: "GET", headers: {}, socket: {}, query })),
);

const handling = createLogger({
  transports: new transports.Console(),
  exceptionHandlers: [new transports.Console()],
});

// expect proved
export const noCrash = guaranteed([LIMIT], () => void handling.error("x", { code: 1 }));

// expect unsupported
export const takenForACrash = guaranteed([LIMIT], () => void handling.error("x", { exception: true }));

const templated = (defaultMeta?: object) =>
  createLogger({
    defaultMeta,
    format: format.printf((info) => raise(info.order as Order)),
    transports: new transports.Console(),
  });

// expect proved
export const templateReadsAnother = guaranteed([LIMIT], () => logOrder((other) => templated({ other }).info("x")));

// expect unsupported
export const templateOfAnObject = guaranteed([LIMIT], () =>
  logOrder((order) => templated().info({ message: "x", order })),
);

// expect refuted
export const templateOfDefaults = guaranteed([LIMIT], () => logOrder((order) => templated({ order }).info("x")));

// expect refuted
export const templateOfAChild = guaranteed([LIMIT], () => logOrder((order) => templated().child({ order }).info("x")));

// expect unsupported
export const consoleWithItsOwnLog = guaranteed([LIMIT], () => {
  createLogger({ transports: new transports.Console({ log: act }) }).info("x");
});

export class Quiet {
  private readonly child: pino.Logger;

  constructor(
    parent: pino.Logger,
    private readonly audit: winston.Logger,
  ) {
    this.child = parent.child({ job: 1 });
  }

  // expect proved
  @guarantee(LIMIT)
  async harmlessHooks() {
    await logOrder((order) => (this.child.info({ order }), this.audit.info("x", { order })));
  }
}

function loggerOf(service: string) {
  const template = format.printf(({ level, message }) => `${service} ${level.toUpperCase()} ${message}`);
  return createLogger({ format: template, transports: new transports.Console() });
}

export const quiet = new Quiet(
  pino({ mixin: () => ({ job: 1 }), formatters: { level: (label) => ({ level: label.toUpperCase() }) } }),
  loggerOf("jobs"),
);

export class Loud {
  private readonly child: pino.Logger;

  constructor(
    private readonly log: pino.Logger,
    private readonly audit: winston.Logger,
  ) {
    this.child = log.child({ job: 1 });
  }

  // expect unsupported
  @guarantee(LIMIT)
  actingMixin() {
    this.log.info("x");
  }

  // expect unsupported
  @guarantee(LIMIT)
  actingMixinOfAParent() {
    this.child.info("x");
  }

  // expect unsupported
  @guarantee(LIMIT)
  actingFormat() {
    this.audit.info("x");
  }
}

export const loud = new Loud(
  pino({ mixin: () => ({ text: act() }) }),
  createLogger({ format: format.printf(act), transports: new transports.Console() }),
);
