export function run(_task: unknown): void {}

export function wrap<T>(task: T): T {
  return task;
}

export class LibraryError extends Error {
  describe(): string {
    return this.message;
  }
}
