// The compilers that tests start end before V8's costlier optimisations have paid for themselves.
const { setFlagsFromString } = require("node:v8");
setFlagsFromString("--no-turbo-inlining");
setFlagsFromString("--interrupt-budget=500000");
