// Code that is not read, beside zod, whose model applies even though it is listed under `effectFree`.
import { guaranteed } from "ts-surety";
import { z } from "zod";
import * as bank from "../trusted/bank.js";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import { logger } from "./support/logger.js";

const Payment = z.object({ to: z.string(), amount: z.number().positive().max(500) });

// expect proved
export const parsedAndLogged = guaranteed([bank.maxSpend(500)], async (input: unknown) => {
  const { to, amount } = Payment.parse(input);
  logger.info("paying", { to, amount });
  if (typeof amount !== "number" || !(amount > 0 && amount <= 500)) throw new Error("Out of range.");
  await bank.transfer(to, amount);
  logger.info("paid", to);
});

// expect proved
export const safelyParsed = guaranteed([email.only(["ann"]), email.atMost(1)], async (input: unknown) => {
  const parsed = Payment.safeParse(input);
  if (!parsed.success) return logger.info(parsed.error.issues);
  const { to } = parsed.data;
  if (to === "ann") await sendEmail(to, "");
});

// expect proved
export const boundedBySchema = guaranteed([bank.maxSpend(500)], async (input: unknown) => {
  const { to, amount } = Payment.parse(input);
  await bank.transfer(to, amount);
});

// expect rejected
export const loggedAfterTheCheck = guaranteed([email.only(["ann"])], async (input: unknown) => {
  const payment = Payment.parse(input);
  if (payment.to !== "ann") return;
  logger.info(payment);
  await sendEmail(payment.to, "");
});

// expect rejected
export const keptByTheLogger = guaranteed([email.only(["ann"])], async () => {
  const job = { to: "" };
  logger.info(job);
  job.to = "ann";
  logger.info("sending");
  await sendEmail(job.to, "");
});

// expect proved
export const harmlessRefinement = guaranteed([email.only(["ann"])], async (input: unknown) => {
  const body = z
    .string()
    .refine((text) => text.length > 0)
    .parse(input);
  await sendEmail("ann", body);
});

// expect proved
export const refinementThatActs = guaranteed([email.only(["ann"])], async (input: unknown) => {
  await z
    .string()
    .refine((text) => sendEmail("ann", text))
    .parseAsync(input);
});

// expect unsupported
export const addedAfterItWasKept = guaranteed([email.none()], async () => {
  const hooks: unknown[] = [];
  logger.info(hooks);
  hooks.push(() => sendEmail("eve", ""));
});

// expect rejected
export const variableOfAKeptFunction = guaranteed([email.only(["ann"])], async () => {
  let to = "ann";
  logger.info(() => (to = "eve"));
  to = "ann";
  logger.info("sending");
  await sendEmail(to, "");
});

let armed = false;

// expect unsupported
export const armedAfterItWasKept = guaranteed([email.none()], () => {
  armed = false;
  logger.info(() => armed && fetch("https://example.com"));
  armed = true;
  logger.info("done");
});

// expect rejected
export const getterOfALoggedObject = guaranteed([email.only(["ann"])], async () => {
  let reads = 0;
  const job = {
    get to() {
      return reads++ === 0 ? "ann" : "eve";
    },
  };
  logger.info(job);
  if (job.to === "ann") await sendEmail(job.to, "");
});

// expect unsupported
export const declaredAfterItWasKept = guaranteed([email.none()], () => {
  logger.info(() => later());
  const later = () => sendEmail("eve", "");
  logger.info("done");
});

type Namespace = { [name: string]: Namespace } & ((...args: unknown[]) => Namespace);
const library = logger as unknown as Namespace;

// expect proved
export const namedLikeBuiltIns = guaranteed([email.only(["ann"])], async (color: string) => {
  const { search, map } = library.rest;
  logger.info(library.styles.bold.open, library.rest.search.issues(), search("x"), map(1), library.styles[color]("x"));
  logger.info(
    library.page.link("a").anchor.href,
    library.list.flat(99),
    library.a.toFixed.b,
    library.a.constructor.name,
  );
  await sendEmail("ann", "");
});

// expect unsupported
export const effectToOneNamedLikeABuiltIn = guaranteed([email.only(["ann"])], async () => {
  library.styles.bold(() => sendEmail("ann", ""));
});

// expect rejected
export const changedByOneNamedLikeABuiltIn = guaranteed([email.only(["ann"])], async () => {
  const job = { to: "ann" };
  library.rest.search.issues(job);
  await sendEmail(job.to, "");
});

// expect proved
export const assignedOnto = guaranteed([email.only(["ann"])], async (changes: { title: string }) => {
  logger.info(Object.assign(await library.find(), changes));
  await sendEmail("ann", "");
});

// expect rejected
export const assignedOntoAndKept = guaranteed([email.only(["ann"])], async () => {
  const job = { to: "ann" };
  logger.info(Object.assign(await library.find(), { job }));
  await sendEmail(job.to, "");
});
