// What a proof leaves free, with each argument under the name that its layer gives it.
import type * as TS from "typescript";
import type { ReachedEffect } from "../../transformer/kernel/proof.js";
import { effectNameOf } from "../../transformer/lower/effect-names.js";
import { ts } from "../../transformer/typescript.js";
import { EVERY_ARGUMENT } from "../approval/policy.js";
import type { Free, Review } from "../types.js";
import type { Compiled } from "./compiled.js";

/** An effect's signature has one rest parameter, whose elements keep the names that its body gave them. */
function labelsOf(effect: TS.Type, checker: TS.TypeChecker): (string | undefined)[] {
  const rest = effect.getCallSignatures()[0]?.parameters[0];
  const tuple = rest && (checker.getTypeOfSymbol(rest) as Partial<TS.TupleTypeReference>);
  const elements = tuple?.target?.labeledElementDeclarations ?? [];
  return elements.map((element) =>
    element && ts.isIdentifier(element.name) ? element.name.text.replace(/^_/, "") : undefined,
  );
}

/** By the name of each effect that a layer exports. */
function parameterNames({ program, scope }: Compiled): Map<string, (string | undefined)[]> {
  const checker = program.getTypeChecker();
  const layers = program.getSourceFiles().filter(({ fileName }) => scope.trusted(fileName));
  const modules = layers.flatMap((file) => checker.getSymbolAtLocation(file) ?? []);
  return new Map(
    modules
      .flatMap((module) => checker.getExportsOfModule(module))
      .flatMap((exported) => {
        const type = checker.getTypeOfSymbol(exported);
        const name = effectNameOf(checker, type);
        return name === undefined ? [] : [[name, labelsOf(type, checker)]];
      }),
  );
}

function named({ params, free }: ReachedEffect, names: (string | undefined)[] = []): Free {
  if (!free) return { arguments: [EVERY_ARGUMENT], calls: true };
  const isLone = params.elements.length === 1 && !params.rest;
  const paths = free.arguments.map(([position, ...steps]) => {
    const argument = names[Number(position)] ?? `argument ${Number(position) + 1}`;
    const below = steps.map((step) => (step === null ? "*" : /^[\w$-]+$/.test(step) ? step : JSON.stringify(step)));
    // As in a contract's path, the properties of a lone argument go by their own names.
    const isProperty = isLone && typeof steps[0] === "string" && !/^(?:\d+|length)$/.test(steps[0]);
    return [...(isProperty ? [] : [argument]), ...below].join(".");
  });
  return { arguments: paths, calls: free.calls };
}

export function withFree(compiled: Compiled, effects: ReachedEffect[]): Required<Review["effects"][number]>[] {
  const names = parameterNames(compiled);
  return effects.map((effect) => {
    const { name, coverage, benign, sites } = effect;
    return { name, coverage, free: named(effect, names.get(name)), benign, sites };
  });
}
