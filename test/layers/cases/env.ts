// Names and prefixes bound both ways of reading.
import { guaranteed } from "ts-surety";
import * as env from "ts-surety/layers/env";

// expect proved
export const oneName = guaranteed([env.only(["PORT"]), env.never(["TOKEN"])], async () => {
  return env.read("PORT");
});

// expect refuted
export const anyName = guaranteed([env.never(["TOKEN"])], async (name: string) => {
  return env.readOptional(name);
});

// expect refuted
export const anotherName = guaranteed([env.only(["PORT"])], async () => {
  return env.read("TOKEN");
});

// expect proved
export const underAPrefix = guaranteed(
  [env.onlyPrefixes(["APP_"]), env.neverPrefixes(["AWS_"])],
  async (name: string) => {
    return env.readOptional(`APP_${name}`);
  },
);

// expect refuted
export const aShorterPrefix = guaranteed([env.neverPrefixes(["AWS_"])], async (name: string) => {
  return env.read(`A${name}`);
});

// expect refuted
export const inAnotherCase = guaranteed([env.never(["TOKEN"])], () => process.env.Token);

// expect proved
export const aLongerName = guaranteed([env.never(["TOKEN"])], () => process.env.TokenUrl);

// expect refuted
export const aPrefixInAnotherCase = guaranteed([env.neverPrefixes(["AWS_"])], () => process.env.aws_key);

// expect proved
export const guardedInAnyCase = guaranteed([env.never(["TOKEN"])], (name: string) =>
  /^token$/i.test(name) ? undefined : env.readOptional(name),
);
