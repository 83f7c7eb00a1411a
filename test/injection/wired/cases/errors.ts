// Error classes as services write them.
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

class Traced extends Error {
  constructor(
    readonly status: number,
    stack = "",
  ) {
    super("failed");
    if (stack) this.stack = stack;
    else Error.captureStackTrace(this, this.constructor);
  }
}

class Repaired extends Error {
  constructor(readonly to: string) {
    super("failed");
    Object.setPrototypeOf(this, Repaired.prototype);
  }
}

class Named extends Error {
  constructor() {
    super("failed");
    Object.setPrototypeOf(this, new.target.prototype);
    this.name = new.target.name;
  }
}

class Missing extends Named {}

// expect proved
export const traced = guaranteed([email.none()], (status: number) => {
  throw new Traced(status);
});

// expect proved
export const repaired = guaranteed([email.only(["ann"])], async () => {
  const error = new Repaired("ann");
  await email.sendEmail(error.to, "");
  throw error;
});

// expect proved
export const named = guaranteed([email.none()], async () => {
  const error = new Missing();
  if (error.name !== "Missing") await email.sendEmail("ann", "");
  throw error;
});

// expect refuted
export const namedAfterTheSubclass = guaranteed([email.none()], async () => {
  if (new Missing().name !== "Named") await email.sendEmail("ann", "");
});

// expect unsupported
export const constructorReplaced = guaranteed([email.none()], async () => {
  class Other {}
  class Job {
    kind = "";
    constructor() {
      this.kind = new.target.name;
    }
  }
  Job.prototype.constructor = Other;
  if (new Job().kind === "Job") await email.sendEmail("ann", "");
});

class Audience {
  to() {
    return "ann";
  }
}
class Stranger {}
export function widen() {
  const stranger = new Stranger();
  Object.setPrototypeOf(stranger, Audience.prototype);
  Object.getPrototypeOf(stranger).to = () => "bob";
}

// expect unsupported
export const rewrittenThroughAnotherObject = guaranteed([email.only(["ann"])], async () => {
  await email.sendEmail(new Audience().to(), "");
});
