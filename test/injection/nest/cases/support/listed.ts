export const audited: string[] = [];

export const Audited = (): MethodDecorator => (_target, key) => void audited.push(String(key));
