// Which compiler a project has, and what it takes to build with it.
import { hasCompilerApi, installedVersion } from "../../transformer/integrations/load-typescript.js";

export interface Toolchain {
  typescript?: string;
  tsPatch?: string;
  /** The major release of ts-patch that fits this TypeScript. Absent if none does. */
  fittingPatch?: string;
}

export function toolchainOf(folder: string): Toolchain {
  const [typescript, tsPatch] = ["typescript", "ts-patch"].map((name) => installedVersion(name, folder));
  const fittingPatch = !hasCompilerApi(typescript) ? undefined : typescript!.startsWith("5.") ? "3" : "4";
  return { typescript, tsPatch, fittingPatch };
}

export const patchFits = ({ tsPatch, fittingPatch }: Toolchain): boolean =>
  tsPatch !== undefined && tsPatch.split(".")[0] === fittingPatch;
