import { calls, contract, effect } from "ts-surety";

export const check = effect("lists.check", async (_names: string[]): Promise<void> => {});
export const publish = effect("lists.publish", async (_names: string[]): Promise<void> => {});

export const sameLength = contract("lists.sameLength", () =>
  calls(check).sharesValue(calls(publish), (names) => names.length),
);
export const sameList = contract("lists.sameList", () =>
  calls(check).sharesValue(calls(publish), (names) => names as never),
);
