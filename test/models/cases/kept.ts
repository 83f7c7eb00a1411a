// What a library keeps of what it is given, and uses later. Each unsafe entry pays 500 in Node.
import _ from "lodash";
import { pino } from "pino";
import { guaranteed } from "ts-surety";
import * as v from "valibot";
import { z } from "zod";
import * as bank from "../trusted/bank.js";

const pay = (amount: number) => bank.transfer("a", amount);
const Small = z.number().min(0).max(100);

class Plan {
  fee(): number {
    return 500;
  }
}

const TERMS = { fee: 1 };
const WithTerms = z.object({ terms: z.object({ fee: Small }).default(TERMS) });

// expect proved
export const plainDefault = guaranteed([bank.maxSpend(101)], async (body: unknown) => {
  await pay(WithTerms.parse(body).terms.fee);
  await pay(TERMS.fee);
});

// expect rejected
export const instanceDefault = guaranteed([bank.maxSpend(100)], async () => {
  await pay(z.instanceof(Plan).default(new Plan()).parse(undefined).fee());
});

// expect rejected
export const defaultChangedLater = guaranteed([bank.maxSpend(100)], async () => {
  const fees = [1];
  const Fees = z.array(Small).default(fees);
  fees[0] = 500;
  await pay(Fees.parse(undefined)[0]!);
});

// expect proved
export const shapeLeftAlone = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  const shape = { fee: Small };
  await pay(z.object(shape).parse(body).fee);
});

// expect unsupported
export const shapeChangedLater = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  const shape = { fee: Small };
  const Body = z.object(shape);
  shape.fee = z.number();
  await pay(Body.parse(body).fee);
});

// expect unsupported
export const optionAddedLater = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  const options = [Small, Small];
  const Fee = z.union(options);
  options.push(z.number());
  await pay(Fee.parse(body));
});

// expect proved
export const otherKeysComeLast = guaranteed([bank.maxSpend(100)], async () => {
  await pay(Object.values(z.looseObject({ fee: z.number() }).parse({ tip: 500, fee: 1 }))[0] as number);
});

// expect rejected
export const theShapeComesFirst = guaranteed([bank.maxSpend(100)], async () => {
  await pay(Object.values(z.looseObject({ fee: z.number() }).parse({ tip: 1, fee: 500 }))[0] as number);
});

// expect rejected
export const skippedCheck = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  const never = { message: "Too much", when: () => false };
  await pay(z.number().min(0).max(100, never).parse(body));
});

// expect unsupported
export const replacedValue = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  await pay(Small.superRefine((_, context) => void (context.value = 500)).parse(body));
});

// expect unsupported
export const detailsOfAnIssue = guaranteed([bank.maxSpend(100)], () => {
  const params = { toJSON: () => pay(500) };
  return Small.refine(() => false, { params }).safeParse(1).error?.message;
});

// expect rejected
export const zeroKeepsItsSign = guaranteed([bank.maxSpend(100)], async (body: unknown) => {
  if (1 / z.literal(0).parse(body) < 0) await pay(500);
});

// expect rejected
export const aSumKeepsItsSign = guaranteed([bank.maxSpend(100)], async () => {
  if (1 / _.sum([-0]) < 0) await pay(500);
});

// expect proved
export const streamThatOnlyWrites = guaranteed([bank.maxSpend(100)], async () => {
  const log = pino({}, { write() {} });
  log.fatal("Down");
  log.flush();
  await pay(1);
});

class Sink {
  fee = 1;
  write(): void {}
}

// expect rejected
export const streamThatFlushesAtOnce = guaranteed([bank.maxSpend(100)], async () => {
  const sink: Sink = Object.assign(new Sink(), { flushSync: () => (sink.fee = 500) });
  pino({}, sink).fatal("Down");
  await pay(sink.fee);
});

// expect rejected
export const streamThatFlushes = guaranteed([bank.maxSpend(100)], async () => {
  const sink: Sink = Object.assign(new Sink(), { flush: () => (sink.fee = 500) });
  pino({}, sink).flush();
  await pay(sink.fee);
});

// expect rejected
export const streamThatListens = guaranteed([bank.maxSpend(100)], async () => {
  const sink: Sink = Object.assign(new Sink(), { emit: () => (sink.fee = 500) });
  pino({}, sink);
  await pay(sink.fee);
});

// expect rejected
export const serialisedMessage = guaranteed([bank.maxSpend(100)], async () => {
  const message = { fee: 1 };
  pino({ serializers: { msg: (given) => (given.fee = 500) } }).info({}, message as never);
  await pay(message.fee);
});

// expect rejected
export const causeThatIsCalled = guaranteed([bank.maxSpend(100)], async () => {
  let fee = 1;
  pino().error(new Error("Down", { cause: () => void (fee = 500) }));
  await pay(fee);
});

const Named = z.object({ name: z.string(), fee: Small });

// expect rejected
export const readAfterAnIssue = guaranteed([bank.maxSpend(100)], async () => {
  let fee = 1;
  Named.safeParse({
    name: 1,
    get fee() {
      return (fee = 500);
    },
  });
  await pay(fee);
});

// expect rejected
export const issueThatIsFilledIn = guaranteed([bank.maxSpend(100)], async () => {
  const issue = { code: "custom" as const, message: "No" };
  Small.superRefine((_, context) => context.addIssue(issue)).safeParse(1);
  if ("input" in issue) await pay(500);
});

// expect rejected
export const theEntriesComeFirst = guaranteed([bank.maxSpend(100)], async () => {
  await pay(Object.values(v.parse(v.looseObject({ fee: v.number() }), { tip: 1, fee: 500 }))[0] as number);
});

// expect rejected
export const readAfterAnIssueOfValibot = guaranteed([bank.maxSpend(100)], async () => {
  let fee = 1;
  v.safeParse(v.object({ name: v.string(), fee: v.number() }), {
    name: 1,
    get fee() {
      return (fee = 500);
    },
  });
  await pay(fee);
});

const Described = z
  .object({ fee: Small.meta({ description: "In cents" }), due: z.coerce.date().default(new Date(0)) })
  .meta({ title: "Fee", examples: [{ fee: 1 }] });

// expect proved
export const describedAndDated = guaranteed([bank.maxSpend(100)], (body: unknown) => pay(Described.parse(body).fee));

// expect unsupported
export const changedThroughMeta = guaranteed([bank.maxSpend(100)], async () => {
  const terms = { fee: 1 };
  (z.string().meta({ terms }).meta()!.terms as typeof terms).fee = 500;
  await pay(terms.fee);
});
