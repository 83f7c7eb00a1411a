/** One of the package's own locales, whose functions only give text and numbers. */
export class Locale {}
