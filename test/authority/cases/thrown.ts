// What an effect throws is no copy, so its methods are a library's own, and could act.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";
import { LibraryError } from "./support/library.js";

const send = () => email.sendEmail("ann", "");

async function handling(handler: (error: any) => unknown) {
  try {
    return await send();
  } catch (error) {
    return handler(error);
  }
}

// expect proved
export const fields = guaranteed([email.atMost(1)], () =>
  handling((error) => error.response?.status === 429 && error.errors.map(String).join().includes("later")),
);

// expect proved
export const fingerprint = guaranteed([email.atMost(1)], () =>
  handling((error) => createHash("sha256").update(error.message).update(String(error)).digest("hex")),
);

// expect unsupported
export const method = guaranteed([email.atMost(1)], () => handling((error) => error.retry()));

// expect unsupported
export const methodOfPart = guaranteed([email.atMost(1)], () => handling(({ response }) => response.text()));

// expect unsupported
export const borrowed = guaranteed([email.atMost(1)], () => handling((error) => error.retry.call(error)));

// expect unsupported
export const computed = guaranteed([email.atMost(1)], (key: string) => handling((error) => error[key]()));

// expect unsupported
export const wrapped = guaranteed([email.atMost(1)], () =>
  handling((cause) => (new Error("", { cause }).cause as any).retry()),
);

// expect proved
export const rejection = guaranteed([email.atMost(1)], () => send().catch((error) => error.message.trim()));

// expect unsupported
export const rejectionMethod = guaranteed([email.atMost(1)], () => send().catch((error) => error.retry()));

// expect unsupported
export const secondHandler = guaranteed([email.atMost(1)], () => send().then(undefined, (error) => error.retry()));

// expect unsupported
export const settled = guaranteed([email.atMost(1)], async () => {
  for (const each of await Promise.allSettled([send()])) if (each.status === "rejected") each.reason.retry();
});

class Declined extends Error {
  describe() {
    return this.message;
  }
  save() {
    writeFileSync("saved.txt", "");
  }
}
class Fined extends Error {
  appeal() {
    return send();
  }
}
const isDeclined = (error: unknown): error is Declined => error instanceof Declined;

// expect proved
export const tested = guaranteed([email.atMost(1)], () => handling((error) => isDeclined(error) && error.describe()));

// expect unsupported
export const testedActs = guaranteed([email.atMost(1)], () => handling((error) => isDeclined(error) && error.save()));

// expect unsupported
export const testedCallsEffect = guaranteed([email.atMost(1)], () =>
  handling((error) => error instanceof Fined && error.appeal()),
);

// expect unsupported
export const testedPart = guaranteed([email.atMost(1)], () =>
  handling((error) => error.cause instanceof Declined && error.cause.save()),
);

// expect unsupported
export const untested = guaranteed([email.atMost(1)], () => handling((error) => isDeclined(error) || error.retry()));

// expect proved
export const ofLibrary = guaranteed([email.atMost(1)], () =>
  handling((error) => error instanceof LibraryError && error.describe()),
);
