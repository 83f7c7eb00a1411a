// In a run, reading `process.env.NAME` is a call of the env layer's `readOptional`.
import { env as imported } from "node:process";
import { guaranteed, onlyEffects } from "ts-surety";
import * as env from "ts-surety/layers/env";
import * as http from "ts-surety/layers/http";
import * as email from "../trusted/email.js";

// expect proved
export const eachSpelling = guaranteed([env.only(["A", "B", "C", "D"])], () => {
  const { C, D = "d" } = process.env;
  return [process.env.A, process.env["B"], C, D, imported.A];
});

// expect refuted
export const destructuresAnother = guaranteed([env.only(["A"])], () => {
  const { A, TOKEN } = process.env;
  return [A, TOKEN];
});

// expect refuted
export const isAnEffect = guaranteed([onlyEffects()], () => process.env.A);

// expect proved
export const underAPrefix = guaranteed([env.onlyPrefixes(["APP_"])], (name: string) => process.env[`APP_${name}`]);

// expect refuted
export const endsAtANul = guaranteed([env.never(["TOKEN"])], () => process.env["TOKEN\0"]);

// expect unknown
export const mayHoldANul = guaranteed([env.never(["TOKEN"])], (name: string) =>
  name === "TOKEN" ? undefined : process.env[name],
);

const alias = process.env;
// expect refuted
export const throughAConstant = guaranteed([env.never(["TOKEN"])], () => alias.TOKEN);

let variable = process.env;
export const swap = () => (variable = {});
// expect unsupported
export const throughAVariable = guaranteed([env.never(["TOKEN"])], () => variable.TOKEN);

const disguised = process.env.valueOf() as NodeJS.ProcessEnv;
// expect unsupported
export const throughADisguise = guaranteed([env.never(["TOKEN"])], () => disguised.TOKEN);

// expect unsupported
export const copiesItAll = guaranteed([env.never(["TOKEN"])], () => ({ ...process.env }));

// expect unsupported
export const printsItAll = guaranteed([env.never(["TOKEN"])], () => JSON.stringify(process.env));

// expect unsupported
export const returnsIt = guaranteed([env.never(["TOKEN"])], () => process.env);

// expect unsupported
export const writes = guaranteed([env.only(["A"])], () => void (process.env.A = "a"));

// expect unsupported
export const exits = guaranteed([env.only(["A"])], () => process.exit(1));

// expect proved
export const readTwice = guaranteed([email.onlyDomain("corp.example"), env.only(["TO"])], async () => {
  if (process.env.TO?.endsWith("@corp.example")) await email.sendEmail(process.env.TO, "Hi");
});

// expect refuted
export const readAgainLater = guaranteed([email.onlyDomain("corp.example"), env.only(["TO"])], async () => {
  if (!process.env.TO?.endsWith("@corp.example")) return;
  await email.sendEmail("ops@corp.example", "Hi");
  await email.sendEmail(process.env.TO, "Hi");
});

// expect refuted
export const sendsASecret = guaranteed([http.noneAfterSecrets(["TOKEN"])], async () => {
  await http.request("POST", "https://example.com/", { body: process.env.TOKEN });
});
