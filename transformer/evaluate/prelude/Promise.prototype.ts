type Handler = ((value: unknown) => unknown) | undefined;

async function chain(this: Promise<unknown>, onValue: Handler, onError: Handler): Promise<unknown> {
  let value: unknown;
  try {
    value = await this;
  } catch (error) {
    if (typeof onError !== "function") throw error;
    return onError(error);
  }
  return typeof onValue === "function" ? onValue(value) : value;
}

function recover(this: Promise<unknown>, onError: Handler): Promise<unknown> {
  return this.then(undefined, onError);
}

async function always(this: Promise<unknown>, cleanUp: (() => unknown) | undefined): Promise<unknown> {
  try {
    return await this;
  } finally {
    if (typeof cleanUp === "function") await cleanUp();
  }
}

export { always as finally, chain as then, recover as catch };
