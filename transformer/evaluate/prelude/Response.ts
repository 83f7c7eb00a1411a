import { bodyText, anyBoolean, mayThrow, newInstance } from "./intrinsics.js";

interface Init {
  status?: number;
  statusText?: string;
  headers?: Record<string, string>;
}

class Response {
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
    return anyBoolean() ? null : newInstance("Stream");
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
  async #read(className: string): Promise<object> {
    await this.text();
    return newInstance(className);
  }
  async bytes(): Promise<object> {
    return this.#read("Uint8Array");
  }
  async arrayBuffer(): Promise<object> {
    return this.#read("ArrayBuffer");
  }
  async blob(): Promise<object> {
    return this.#read("Blob");
  }
  async formData(): Promise<object> {
    return this.#read("FormData");
  }
  clone(): Response {
    return new Response(this.#text, { status: this.#status, statusText: this.#statusText });
  }
  get [Symbol.toStringTag](): string {
    return "Response";
  }
  toString(): string {
    return "[object Response]";
  }
}

export function construct(body?: unknown, init?: Init | null): Response {
  return new Response(bodyText(body), init ?? {});
}
