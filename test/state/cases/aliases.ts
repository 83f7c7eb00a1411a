// Objects that may be one another, and what loops carry.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import { logger } from "./support/logger.js";

interface Job {
  to: string;
}

// expect proved
export const otherPropertyWritten = guaranteed([email.only(["ann"])], async (a: Job, b: { note: string }) => {
  if (a.to !== "ann") return;
  b.note = "eve";
  await sendEmail(a.to, "");
});

// expect rejected
export const argumentsMayBeOne = guaranteed([email.only(["ann"])], async (a: Job, b: Job) => {
  if (a.to !== "ann") return;
  b.to = "eve";
  await sendEmail(a.to, "");
});

// expect rejected
export const elementsMayBeOne = guaranteed([email.only(["ann"])], async (jobs: Job[]) => {
  if (!jobs.every(({ to }) => to === "ann")) return;
  for (const job of jobs) {
    await sendEmail(job.to, "");
    job.to = "eve";
  }
});

// expect proved
export const collectedInALoop = guaranteed([email.only(["ann"])], async (names: string[]) => {
  const jobs: Job[] = [];
  for (const to of names) if (to === "ann") jobs.push({ to });
  for (const job of jobs) await sendEmail(job.to, "");
});

// expect refuted
export const changedThroughThePreviousRound = guaranteed([email.only(["ann"])], async (names: string[]) => {
  const jobs: Job[] = [];
  let previous: Job | undefined;
  for (const name of names) {
    if (previous) previous.to = name;
    previous = { to: "ann" };
    jobs.push(previous);
  }
  for (const job of jobs) await sendEmail(job.to, "");
});

// expect unsupported
export const closuresBesideLoggedRows = guaranteed([email.none()], async (names: string[]) => {
  const jobs: { run(): Promise<void> }[] = [];
  const rows: Job[] = [];
  for (const to of names) {
    jobs.push({ run: () => sendEmail(to, "") });
    rows.push({ to });
  }
  logger.info(rows);
  for (const job of jobs) await job.run();
});

// expect rejected
export const ownerBesideLoggedRows = guaranteed([email.only(["ann"])], async (names: string[]) => {
  const owner = { to: "ann" };
  const jobs: { owner: Job }[] = [];
  const rows: Job[] = [];
  for (const to of names) {
    jobs.push({ owner });
    rows.push({ to });
  }
  logger.info(rows);
  for (const job of jobs) job.owner.to = "eve";
  await sendEmail(owner.to, "");
});

// expect proved
export const changedAfterTheCall = guaranteed([email.bulkRecipientsAtMost(1)], async () => {
  const list = ["ann"];
  const sent = email.sendBulk(list, "");
  list.push("eve");
  await sent;
});

// expect refuted
export const changedBeforeTheCall = guaranteed([email.bulkRecipientsAtMost(1)], async () => {
  const list = ["ann"];
  list.push("eve");
  await email.sendBulk(list, "");
});

// expect unsupported
export const functionLeftOnAnArgument = guaranteed([email.none()], async (job: { later?: unknown }) => {
  job.later = () => sendEmail("eve", "");
});

// expect proved
export const cloneKeepsItsContents = guaranteed([email.only(["ann"])], async (jobs: Job[]) => {
  if (!jobs.every(({ to }) => to === "ann")) return;
  for (const job of structuredClone(jobs)) await sendEmail(job.to, "");
});

// expect refuted
export const cloneIsAnotherObject = guaranteed([email.none()], async (job: Job) => {
  if (structuredClone(job) !== job) await sendEmail("eve", "");
});

// expect refuted
export const cloneIsAnotherKey = guaranteed([email.none()], async (job: Job) => {
  if (!new Set([job]).has(structuredClone(job))) await sendEmail("eve", "");
});
