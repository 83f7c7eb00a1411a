// A persistent array of objects. Versions share structure, so comparing two costs only what differs.
import type { Address, HeapObject } from "../values/types.js";

const BITS = 4;
const WIDTH = 2 ** BITS;
const TOP = 5 * BITS;

type Node = readonly (Node | HeapObject | undefined)[];
const EMPTY: Node = [];

export class Heap {
  constructor(private readonly root: Node = EMPTY) {}

  get(address: Address): HeapObject | undefined {
    let node: Node | undefined = this.root;
    for (let shift = TOP; shift > 0; shift -= BITS) node = node?.[(address >> shift) % WIDTH] as Node | undefined;
    return node?.[address % WIDTH] as HeapObject | undefined;
  }

  set(address: Address, object: HeapObject | undefined): Heap {
    const update = (node: Node, shift: number): Node => {
      const copy = node.slice();
      const slot = (address >> shift) % WIDTH;
      copy[slot] = shift === 0 ? object : update((node[slot] as Node | undefined) ?? EMPTY, shift - BITS);
      return copy;
    };
    return new Heap(update(this.root, TOP));
  }

  /** The addresses at which the two differ, in order. */
  differences(other: Heap): Address[] {
    const found: Address[] = [];
    const compare = (a: Node, b: Node, shift: number, base: number): void => {
      for (let slot = 0; slot < Math.max(a.length, b.length); slot++) {
        if (a[slot] === b[slot]) continue;
        if (shift === 0) found.push(base + slot);
        else compare((a[slot] ?? EMPTY) as Node, (b[slot] ?? EMPTY) as Node, shift - BITS, base + (slot << shift));
      }
    };
    compare(this.root, other.root, TOP, 0);
    return found;
  }
}
