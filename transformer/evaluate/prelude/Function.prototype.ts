type Callable = (this: unknown, ...args: unknown[]) => unknown;

export function bind(this: Callable, self: unknown, ...first: unknown[]): Callable {
  return (...others) => this.call(self, ...first, ...others);
}
