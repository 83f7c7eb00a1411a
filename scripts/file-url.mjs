// What `import.meta.url` becomes in a CommonJS build.
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const __fileUrl = /* @__PURE__ */ (() => require("node:url").pathToFileURL(__filename).href)();
