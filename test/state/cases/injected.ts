// Effects that are passed in through parameters and constructors.
import { guarantee, guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { sendEmail } from "../trusted/email.js";
import { logger } from "./support/logger.js";

type Send = typeof sendEmail;

// expect proved
export const parameter = guaranteed([email.only(["ann"]), email.atLeast(1)], async (send: Send) => {
  await send("ann", "");
});

// expect refuted
export const parameterMisused = guaranteed([email.only(["ann"])], async (send: Send, to: string) => {
  await send(to, "");
});

// expect proved
export const inAnObject = guaranteed([email.atMost(1)], async ({ send }: { send: Send }, job: { id: string }) => {
  logger.info(job);
  await send("ann", "");
});

// expect unsupported
export const inAnObjectAfterLogging = guaranteed([email.none()], async (deps: { send: Send }, job: { id: string }) => {
  logger.info(job);
  await deps.send("ann", "");
});

// expect unsupported
export const plainFunction = guaranteed([email.none()], async (send: (to: string) => Promise<void>) => {
  await send("ann");
});

// expect unsupported
export const plainFunctionAfterLogging = guaranteed(
  [email.none()],
  (deps: { finishUp(): void }, job: { id: string }) => {
    logger.info(job);
    deps.finishUp();
  },
);

// expect unsupported
export const handedOn = guaranteed([email.none()], (send: Send) => logger.info(send));

export class Mailer {
  constructor(private readonly send: Send) {}

  // expect proved
  @guarantee(email.only(["ann"]), email.atLeast(1))
  async field() {
    await this.send("ann", "");
    await this.send("ann", "");
  }

  // expect refuted
  @guarantee(email.atMost(1))
  async fieldMisused() {
    await this.send("ann", "");
    await this.send("ann", "");
  }
}

export class Nested {
  readonly #send: Send;

  constructor(
    private send: Send,
    private readonly deps: { send: Send },
  ) {
    this.#send = send;
  }

  replace(send: Send) {
    this.send = send;
  }

  // expect unsupported
  @guarantee(email.only(["ann"]))
  async reassignedField() {
    await this.send("ann", "");
  }

  // expect proved
  @guarantee(email.only(["ann"]))
  async privateName() {
    await this.#send("ann", "");
  }

  // expect proved
  @guarantee(email.only(["ann"]))
  async fieldOfAField() {
    await this.deps.send("ann", "");
  }
}
