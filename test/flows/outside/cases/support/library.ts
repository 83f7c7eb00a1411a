// Listed under `effectFree`, so none of this is read.
export const context = { key: "" };

export const note = (text: string): string => (context.key = text);
export const later = (make: (last: string) => unknown): void => console.log(make(context.key));
export const put = (target: object, text: string): void => void Object.assign(target, { x: text, [text]: 1 });

export function show(this: object): void {
  console.log(this);
}
