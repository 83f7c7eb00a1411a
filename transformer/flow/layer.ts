// What a layer has been handed, and so may give back.
//
// Sound because a call may give back all of it, unless the entry's own body makes that call once and waits for it.
// Then it is over before anything is handed at a later moment.
import { Cell, type Effect, type Site } from "./cells.js";

export class Layer {
  private readonly ever = new Cell();
  /** What has been handed by each moment. */
  private readonly byMoment = [new Cell()];

  /** Takes the marks of what a call hands over, and gives those of what the call may give back. */
  exchange({ isClient }: Effect, { moment, stack, isAwaited, reentered }: Site, handed: Cell): Cell {
    const { ever, byMoment } = this;
    const index = moment?.index ?? 0;
    while (byMoment.length <= index) byMoment.push(byMoment.at(-1)!.taint(new Cell()));
    handed.taint(ever);
    const sofar = handed.taint(byMoment[index]!);
    // What a client gives may stay connected to it.
    if (isClient || !isAwaited || !moment?.frame || moment.frame !== stack) return ever;
    const known = sofar.taint(new Cell());
    reentered!.watch(() => ever.taint(known));
    return known;
  }
}
