// Decorators that only look like those that record metadata.
import { writeFileSync } from "node:fs";
import { Injectable } from "@nestjs/common";
import { guaranteed } from "ts-surety";
import * as email from "../trusted/email.js";

const replace = (): any =>
  class {
    constructor() {
      writeFileSync("acted.txt", "");
    }
  };

const Service = Injectable();
let Reassigned = Injectable();
Reassigned = replace;
const lookalike: Pick<typeof import("@nestjs/common"), "Injectable"> = { Injectable: () => replace };

@Service
class Recorded {}

@Reassigned
class ByVariable {}

@lookalike.Injectable()
class ByMember {}

// expect proved
export const aConstantStandsForItsDecorator = guaranteed([email.none()], () => void new Recorded());

// expect unsupported
export const aVariableDoesNot = guaranteed([email.none()], () => void new ByVariable());

// expect unsupported
export const norDoesItsType = guaranteed([email.none()], () => void new ByMember());
