// Built-ins that a module replaces, by a way that names none of them in an assignment.
import crypto from "node:crypto";
import { appendFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import _ from "lodash";
import { guaranteed, onlyEffects } from "ts-surety";
import * as env from "ts-surety/layers/env";

const act = (): any => appendFileSync("unseen", "");

Object(Math).sinh = act;
(Math.valueOf() as Math).cosh = act;
// expect unsupported
export const throughAConversion = guaranteed([onlyEffects()], () => Math.sinh(1));
// expect unsupported
export const throughValueOf = guaranteed([onlyEffects()], () => Math.cosh(1));
// expect proved
export const anotherMember = guaranteed([onlyEffects()], () => Math.tanh(1));
Reflect.set({}, "now", act, performance);
// expect unsupported
export const throughAReceiver = guaranteed([onlyEffects()], () => performance.now());

// expect unsupported
export const withinALibrary = guaranteed([onlyEffects()], () => _.uniq([1, 1]));

process.cwd = act;
// expect unsupported
export const withinABuiltin = guaranteed([onlyEffects()], () => path.resolve("a"));

// expect unsupported
export const withinNode = guaranteed([onlyEffects()], () => new Response("a").text());

process.env = { MODE: "test" };
// expect unsupported
export const theEnvironment = guaranteed([env.only(["MODE"])], () => process.env.MODE);

const load = createRequire(import.meta.url);
load("node:crypto").randomUUID = act;
// expect unsupported
export const throughALoader = guaranteed([onlyEffects()], () => crypto.randomUUID());
