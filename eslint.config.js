import js from "@eslint/js";
import { createTypeScriptImportResolver } from "eslint-import-resolver-typescript";
import { importX } from "eslint-plugin-import-x";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const BUILT_INS_ONLY = "The runtime imports only Node's built-ins.";

/** Each import in `files` must start with a match of `allowed`. */
const importsOnly = (files, allowed, message) => ({
  files,
  rules: { "no-restricted-imports": ["error", { patterns: [{ regex: `^(?!${allowed.source})`, message }] }] },
});

/** A folder of transformer/ imports only those before it. So all that a proof trusts comes before search. */
const FOLDERS = `ir models points-to authority flow smt evaluate kernel claims report lower
  search meaning engine attest emit lint suggest explain integrations`
  .split(/\s+/)
  .map((name) => `transformer/${name}`);

const zones = [
  ...[...FOLDERS, "agent"].map((target, i) => ({
    target,
    from: [...FOLDERS, "agent", "cli"].slice(i + 1),
    message: "It comes later in the order of folders.",
  })),
  {
    target: "transformer/kernel",
    from: "transformer/evaluate",
    except: ["trace.ts", "values"],
    message: "The kernel reads only the trace, which is data.",
  },
  {
    target: ["agent", "cli", "transformer/integrations"],
    from: ["evaluate", "claims", "search", "smt", "engine/prove.ts"].map((name) => `transformer/${name}`),
    message: "Prove through the engine.",
  },
];

/** These make unknowns, bounds and facts, which the solver believes. */
const AXIOMATIC = [
  { regex: "smt/term\\.js$", importNames: ["make", "declare", "apply", "applyNamed", "fresh", "define"] },
  { regex: "smt/term\\.js$", importNames: ["variable", "resetTerms"] },
  { regex: "smt/arithmetic\\.js$", importNames: ["round", "sum"] },
  { regex: "smt/strings\\.js$", importNames: ["concat"] },
  { regex: "values/numbers\\.js$", allowImportNames: ["atMost", "isInteger", "same"] },
  { regex: "kernel/recurrences\\.js$", allowImportNames: ["double"] },
].map((pattern) => ({ ...pattern, message: "Propose a lemma to the kernel." }));

export default defineConfig(
  // Fixtures break rules on purpose: they are the programs that the prover must see through.
  globalIgnores([
    "**/dist",
    "**/out",
    "test/conformance",
    "test/{language,false-proofs,authority,relative,flows,flows/outside}/cases",
    "test/**/fixtures",
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["{runtime,transformer,cli,agent,models}/**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/parsers": { "@typescript-eslint/parser": [".ts"] },
      "import-x/resolver-next": [createTypeScriptImportResolver()],
    },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true }],
      "import-x/no-restricted-paths": ["error", { zones }],
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-lines": ["error", 400],
    },
  },
  {
    files: ["transformer/{search,meaning}/**"],
    rules: { "no-restricted-imports": ["error", { patterns: AXIOMATIC }] },
  },
  {
    files: ["{transformer,cli,agent}/**/*.ts"],
    ignores: ["transformer/kernel/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "TSAsExpression > TSTypeReference[typeName.name=Proved]", message: "Only the kernel makes one." },
      ],
    },
  },
  // These cases are about what `any` hides from the prover.
  { files: ["test/injection/*/cases/**"], rules: { "@typescript-eslint/no-explicit-any": "off" } },
  // A job may catch an error that only its twin uses.
  {
    files: ["test/jobs/secrets/**"],
    rules: { "@typescript-eslint/no-unused-vars": ["error", { caughtErrors: "none" }] },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["agent/approval/page/*.js"], languageOptions: { globals: globals.browser } },
  importsOnly(["runtime/*.ts"], /node:|\.\//, BUILT_INS_ONLY),
  importsOnly(["runtime/{adopted,claims}/*.ts"], /node:|\.\/|\.\.\/\w/, BUILT_INS_ONLY),
);
