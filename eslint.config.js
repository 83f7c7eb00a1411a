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

export default defineConfig(
  // Fixtures break rules on purpose: they are the programs that the prover must see through.
  globalIgnores([
    "**/dist",
    "**/out",
    "test/conformance",
    "test/{language,false-proofs,authority}/cases",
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
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-lines": ["error", 400],
    },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  { files: ["agent/approval/page/*.js"], languageOptions: { globals: globals.browser } },
  importsOnly(["runtime/*.ts"], /node:|\.\//, BUILT_INS_ONLY),
  importsOnly(["runtime/{adopted,claims}/*.ts"], /node:|\.\/|\.\.\/\w/, BUILT_INS_ONLY),
);
