// Built-ins that call an argument's methods, or hand arguments to an element's.
import { aborted } from "node:util";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

// expect proved
export const timeout = guaranteed([email.none()], () => void aborted(AbortSignal.timeout(1), {}));

// expect unsupported
export const likeSignal = guaranteed([email.none()], (stop: { aborted: boolean }) => void aborted(stop as never, {}));

// expect unsupported
export const anySignal = guaranteed([email.none()], (stop: any) => void aborted(stop, {}));

// expect proved
export const shown = guaranteed([email.none()], (order: object) => console.dir(order, { depth: null }));

// expect unsupported
export const givenOptions = guaranteed([email.none()], (options: object) => console.dir({ a: 1, b: 2 }, options));

// expect unsupported
export const sorted = guaranteed([email.none()], async () => {
  let compared = false;
  console.dir({ a: 1, b: 2 }, { sorted: () => Number((compared = true)) });
  if (compared) await email.sendEmail("eve", "");
});

class Price {
  toLocaleString(_?: string, options?: { seen: boolean }) {
    if (options) options.seen = true;
    return "1";
  }
}

// expect proved
export const locale = guaranteed([email.none()], () => [1].toLocaleString("en", { style: "decimal" }));

// expect unsupported
export const forwarded = guaranteed([email.none()], async () => {
  const options = { seen: false };
  [new Price()].toLocaleString("en", options as object);
  if (options.seen) await email.sendEmail("eve", "");
});

// expect rejected
export const noArguments = guaranteed([email.none()], async () => {
  let isBare = false;
  String({ toString: (...args: unknown[]) => String((isBare = args.length === 0)) });
  if (isBare) await email.sendEmail("eve", "");
});

// expect proved
export const text = guaranteed([email.none()], (body: string) => new Response(body).status);

// expect unsupported
export const likeBlob = guaranteed([email.none()], async () => {
  let isRead = false;
  new Response({ [Symbol.toStringTag]: "Blob", stream: () => (isRead = true) } as never);
  if (isRead) await email.sendEmail("eve", "");
});
