import Module from "node:module";

/** Node's `createRequire`. Where webpack sees a call of that with a computed path, it puts `undefined` in its place. */
export const requireFrom = (file: string): NodeJS.Require => Reflect.get(Module, "createRequire")(file);
