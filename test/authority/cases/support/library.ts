export function run(_task: unknown): void {}

export function wrap<T>(task: T): T {
  return task;
}
