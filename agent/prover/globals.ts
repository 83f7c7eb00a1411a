// The names that a bare body, a rule or a host's guarantee can use without importing them.
import path from "node:path";
import type * as TS from "typescript";
import { ConfigurationError } from "../../transformer/report/catalogue.js";
import { ts } from "../../transformer/typescript.js";
import { specifierOf, type Layer, type Workspace } from "./workspace.js";

export interface Offer extends Layer {
  /** Its file's name, or its folder's for an index. */
  name: string;
  exports: { name: string; kind: "effect" | "contract" | "other"; symbol: TS.Symbol }[];
}

/** The layers that export an effect or a contract. */
export function offersOf(workspace: Workspace, program: TS.Program): Offer[] {
  const checker = program.getTypeChecker();
  const kindOf = (symbol: TS.Symbol): Offer["exports"][number]["kind"] => {
    const type = checker.getTypeOfSymbol(symbol);
    if (type.getProperty("effectName")) return "effect";
    return type.getCallSignatures()[0]?.getReturnType().symbol?.name === "Contract" ? "contract" : "other";
  };
  const offers = workspace.layers.flatMap((layer) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(layer.file)!);
    const exports = (module ? checker.getExportsOfModule(module) : []).map((exported) => {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      return { name: exported.name, kind: kindOf(symbol), symbol };
    });
    return exports.some(({ kind }) => kind !== "other") ? [{ ...layer, name: nameOf(layer), exports }] : [];
  });
  for (const offer of offers) {
    const twin = offers.find(({ name }) => name === offer.name)!;
    if (twin === offer) continue;
    const both = `The layers ${twin.specifier} and ${offer.specifier}`;
    throw new ConfigurationError("option", `${both} would both be the global ${offer.name}. Rename one.`);
  }
  return offers;
}

function nameOf({ specifier }: Layer): string {
  const stem = path.posix.basename(specifier.replace(/\.m?js$/, "").replace(/(?<!^\.)\/index$/, ""));
  return stem.replace(/[^\p{ID_Continue}$]+(.?)/gu, (_gap, next: string) => next.toUpperCase()).replace(/^\d/, "_$&");
}

/** Declarations, for a module in `folder`, that import those globals which `text` mentions. */
export function importsFor(text: string, offers: Offer[], folder: string): string {
  const words = new Set(text.match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Continue}$]+/gu));
  const effects = offers.flatMap(({ exports }) => exports.filter(({ kind }) => kind === "effect"));
  const names = [...offers, ...effects].map(({ name }) => name);
  const isUnique = (name: string): boolean => names.indexOf(name) === names.lastIndexOf(name) && name !== "default";
  const declarations = offers.flatMap(({ name, file, specifier, exports }) => {
    const from = JSON.stringify(specifier.startsWith(".") ? specifierOf(file, folder) : specifier);
    const bare = exports.filter((one) => one.kind === "effect" && words.has(one.name) && isUnique(one.name));
    return [
      ...(words.has(name) ? [`import * as ${name} from ${from};`] : []),
      ...bare.map((effect) => `import { ${effect.name} } from ${from};`),
    ];
  });
  return declarations.join("\n");
}
