import { guaranteed } from "ts-surety";
import * as rollouts from "../trusted/rollouts.js";

const SOURCE = "production";

abstract class Mirror {
  constructor(protected readonly target: "dev" | "staging") {}
  abstract sync(): Promise<number>;
}

class FlagMirror extends Mirror {
  async sync(): Promise<number> {
    const flags = await rollouts.flags(SOURCE);
    for (const { key, percent } of flags) await rollouts.setFlag(key, this.target, percent);
    return flags.length;
  }
}

class ServiceMirror extends Mirror {
  async sync(): Promise<number> {
    const services = await rollouts.services(SOURCE);
    for (const { name, image, replicas } of services) {
      await rollouts.deploy({ service: name, tag: image.tag, env: this.target });
      await rollouts.scale(name, this.target, Math.min(3, Math.ceil(replicas / 10)));
    }
    return services.length;
  }
}

// expect proved
export const mirrorProduction = guaranteed(
  [rollouts.neverTouches("production"), rollouts.replicasBetween(0, 3)],
  async (target: "dev" | "staging") => {
    const mirrors: Mirror[] = [new FlagMirror(target), new ServiceMirror(target)];
    let copied = 0;
    for (const mirror of mirrors) copied += await mirror.sync();
    return copied;
  },
);
