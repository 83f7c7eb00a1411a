// What `import.meta.url` becomes in a CommonJS build.
/* global require, __filename */
export const __fileUrl = /* @__PURE__ */ (() => require("node:url").pathToFileURL(__filename).href)();
