import { marks } from "../marks.js";
import { demandTestSetting } from "./guard.js";

/**
 * Lets `object` stand wherever an entry expects something injected, and returns it. Its code runs in place of what was
 * proved, so only the monitor holds the run to its guarantees. Given a real object or a class, it allows spies on it.
 *
 * @example
 * Test.createTestingModule({ providers: [Refunds, { provide: Payments, useValue: fake({ pay: vi.fn() }) }] });
 */
export function fake<T extends object>(object: T): T {
  demandTestSetting("fake");
  marks.fakes.add(object);
  return object;
}
