import { bodyText, anyBoolean, anyData, mayThrow } from "./intrinsics.js";

interface Init {
  status?: number;
  statusText?: string;
  headers?: Record<string, string>;
}

/** It has every member of the real class, so that none is taken to be absent. */
class Modelled {
  readonly #status: number;
  readonly #statusText: string;
  readonly #headers: Headers;
  readonly #text: string;

  constructor(text: string, { headers, status = 200, statusText = "" }: Init) {
    // Its init may be out of range, or not go with a body.
    mayThrow();
    // The status is taken modulo 2 ** 16.
    const given = +status;
    const code = given >= 200 && given <= 599 ? Math.trunc(given) : given & 0xffff;
    if (!(code >= 200 && code <= 599)) throw new RangeError("Invalid status");
    this.#status = code;
    this.#statusText = `${statusText}`;
    this.#headers = new Headers(headers);
    this.#text = text;
  }

  get status(): number {
    return this.#status;
  }
  get ok(): boolean {
    return this.#status <= 299;
  }
  get statusText(): string {
    return this.#statusText;
  }
  get headers(): Headers {
    return this.#headers;
  }
  get url(): string {
    return "";
  }
  get redirected(): boolean {
    return false;
  }
  get type(): string {
    return "default";
  }
  get bodyUsed(): boolean {
    return anyBoolean();
  }
  get body(): unknown {
    return anyData();
  }

  async text(): Promise<string> {
    await undefined;
    // A body can be read only once.
    mayThrow();
    return this.#text;
  }
  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }
  /** To the prover, each of these four gives a built-in object of which nothing is known. */
  async bytes(): Promise<Uint8Array> {
    return Buffer.from(await this.text());
  }
  arrayBuffer(): Promise<unknown> {
    return this.bytes();
  }
  blob(): Promise<unknown> {
    return this.bytes();
  }
  formData(): Promise<unknown> {
    return this.bytes();
  }
  clone(): Modelled {
    return new Modelled(this.#text, { status: this.#status, statusText: this.#statusText });
  }
  toString(): string {
    return "[object Response]";
  }
}

export function construct(body?: unknown, init?: Init | null): Modelled {
  return new Modelled(bodyText(body), init ?? {});
}
