/** Fails a build whose host has no sure way to take a diagnostic. The host prints the stack, so that is left out. */
export class BuildFailure extends Error {
  constructor(errors: string[]) {
    super(errors.join("\n"));
    this.stack = this.message;
  }
}
