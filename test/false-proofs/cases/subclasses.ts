// Members of a subclass that its built-in parent, or its library, calls with no call in sight.
import { BadRequestException } from "@nestjs/common";
import { appendFileSync } from "node:fs";
import { guaranteed, onlyEffects } from "ts-surety";

const act = (): any => appendFileSync("unseen", "");

class Named extends Error {
  override get name(): string {
    return act();
  }
}
class Quiet extends Error {
  override get name(): string {
    return "Quiet";
  }
}
// expect unsupported
export const stackReadsTheName = guaranteed([onlyEffects()], () => new Named().stack);
// expect proved
export const quietStack = guaranteed([onlyEffects()], () => new Quiet().stack);

class Reported extends BadRequestException {
  override initMessage(): void {
    act();
  }
}
class Teapot extends BadRequestException {
  override getStatus(): number {
    return 418;
  }
  describe(): string {
    return "teapot";
  }
}
// expect unsupported
export const overrideOutsideTheModel = guaranteed([onlyEffects()], () => void new Reported("a"));
// expect proved
export const overrideInTheModel = guaranteed([onlyEffects()], () => new Teapot("a").getStatus());
