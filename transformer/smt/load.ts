// Starts Z3's WebAssembly, in a way that costs about half the CPU time of the package's own. No answer changes.
// It uses files of the package that are no API, so package.json allows only its patches.
import fs from "node:fs";
import { createRequire } from "node:module";
import v8 from "node:v8";

/** Z3's C API. The package's wrapper would start a thread and a timer for each script; this thread may simply block. */
export interface Z3 {
  HEAPU8: Uint8Array;
  ccall(name: string, returns: "string" | null, types: ("number" | "string")[], args: (number | string)[]): string;
  _malloc(bytes: number): number;
  _free(address: number): void;
  _set_noop_error_handler(context: number): void;
  _Z3_mk_context_rc(config: number): number;
  _Z3_del_context(context: number): void;
  _Z3_global_param_reset_all(): void;
  _Z3_get_error_code(context: number): number;
  _Z3_get_estimated_alloc_size(): bigint;
}

interface Table {
  readonly length: number;
  get(index: number): unknown;
}

/** Node's types do not declare it. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: unknown) => { exports: { __indirect_function_table: Table } };
};

/** About how many bytes of a function run before V8 optimises it. By default that costs a build more than it saves. */
const TIERING_BUDGET = 100_000_000;

/**
 * The package is built with assertions, and one of them looks a function up in the table for every call that may
 * throw. Only `addFunction` changes the table, and nothing here calls that.
 */
function rememberLookups(table: Table): void {
  const found = new Array<unknown>(table.length);
  const get = table.get.bind(table);
  table.get = (index) => (found[index] ??= get(index));
}

export function loadZ3(): Promise<Z3> {
  const require = createRequire(__filename);
  const bytes = fs.readFileSync(require.resolve("z3-solver/build/z3-built.wasm"));
  const load = require("z3-solver/build/z3-built.js") as (settings: object) => Promise<Z3>;
  v8.setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET}`);
  const module = new WebAssembly.Module(bytes);
  const ignore = (): void => {};
  return load({
    print: ignore,
    printErr: ignore,
    instantiateWasm(imports: unknown, receive: (instance: object, module: object) => object): object {
      const instance = new WebAssembly.Instance(module, imports);
      rememberLookups(instance.exports.__indirect_function_table);
      return receive(instance, module);
    },
  });
}
