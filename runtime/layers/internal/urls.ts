// URLs as contracts see them: written so plainly that the text says where a request goes.

const ORIGIN = "https?://(?:[a-z0-9.-]+|\\[[0-9a-f:]+\\])(?::[0-9]+)?";
// No escape for a control character, `%`, `.`, `/` or `\`: a server that decoded one could leave the path's prefix.
const LETTER = "(?:[\\w~!$&'()*+,=:@-]|%[346-9A-Fa-f][0-9A-Fa-f]|%2[0-46-9A-Da-d]|%5[0-9ABD-Fabd-f])";
const SEGMENT = `/(?:\\.?${LETTER}(?:\\.|${LETTER})*)?`;
const PLAIN_ORIGIN = new RegExp(`^${ORIGIN}$`);
const PLAIN_URL = new RegExp(`^${ORIGIN}(?:(?:${SEGMENT})+(?:\\?[!-"$-~]*)?)?$`);

/** Whether a value is an HTTP(S) URL with a lower-case host, and no user, fragment, backslash or dot segment. */
export function isUrl(url: unknown): url is string {
  return typeof url === "string" && PLAIN_URL.test(url);
}

/** Whether a URL is at an origin: a scheme, a host and perhaps a port, with no slash at the end. */
export function isAt(url: string, origin: string): boolean {
  return PLAIN_ORIGIN.test(origin) && (url === origin || url.startsWith(`${origin}/`));
}
