// Stands for a package that is listed under `effectFree`.
export class Table {
  find(_id: string): Promise<{ name: string }> {
    return Promise.resolve({ name: "" });
  }
  save(_row: unknown): void {}
}

export class Index {
  lookUp(_id: string): void {}
}

export interface Request {
  amount: number;
  header(name: string): string;
}

export function keep(_value: unknown): void {}

export function resolve<T>(made: new (...args: never[]) => T): T {
  return new made();
}

export function setting(name: string): any {
  return name;
}

export function connect(_options: object): Index {
  return new Index();
}
