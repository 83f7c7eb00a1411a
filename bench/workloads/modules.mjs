// Ordinary application code: types, a class, module state, array methods, and imports of two other modules.

export function ordinaryModule(n) {
  const [parent, cousin] = [Math.floor(n / 2), Math.floor(n / 3)];
  const imports =
    n === 0
      ? ""
      : `import { Store${parent} } from "./m${parent}.js";\nimport { label${cousin} } from "./m${cousin}.js";`;
  return `${imports}

export type Status${n} = "open" | "paid" | "void";

export interface Order${n} {
  id: string;
  customer: { name: string; region: string };
  lines: { sku: string; quantity: number; price: number }[];
  status: Status${n};
  note?: string;
}

export const SETTINGS${n} = { pageSize: ${20 + (n % 30)}, taxRate: 0.${10 + (n % 15)}, regions: ["north", "south${n}"] };
const history: string[] = [];

export function label${n}(name: string, count: number): string {
  return \`\${name.trim()} (\${count} of ${n + 1})\`;
}

export function total${n}(order: Order${n}): number {
  const net = order.lines.reduce((sum, line) => sum + line.quantity * line.price, 0);
  return Math.round(net * (1 + SETTINGS${n}.taxRate) * 100) / 100;
}

export function validate${n}(order: Order${n}): string[] {
  const problems: string[] = [];
  if (!/^[a-z]+-\\d+$/.test(order.id)) problems.push(\`bad id \${order.id}\`);
  if (!SETTINGS${n}.regions.includes(order.customer.region)) problems.push("unknown region");
  for (const [index, line] of order.lines.entries()) {
    if (line.quantity <= 0 || line.price > ${1000 + n}) problems.push(\`line \${index} is out of range\`);
  }
  return problems;
}

export class Store${n} {
  private readonly orders = new Map<string, Order${n}>();
  private readonly listeners: ((order: Order${n}) => void)[] = [];

  constructor(readonly name: string) {}

  onChange(listener: (order: Order${n}) => void): void {
    this.listeners.push(listener);
  }

  async save(order: Order${n}): Promise<Order${n}> {
    const problems = validate${n}(order);
    if (problems.length > 0) throw new Error(problems.join(", "));
    const saved = { ...order, note: order.note ?? "none" };
    this.orders.set(saved.id, saved);
    history.push(saved.id);
    for (const listener of this.listeners) listener(saved);
    return saved;
  }

  page(status: Status${n}, number = 0): Order${n}[] {
    const { pageSize } = SETTINGS${n};
    return [...this.orders.values()]
      .filter((order) => order.status === status)
      .sort((a, b) => total${n}(b) - total${n}(a))
      .slice(number * pageSize, (number + 1) * pageSize);
  }
}

export async function report${n}(orders: Order${n}[]): Promise<Record<string, string>> {
  const store = new Store${parent}("report");
  const counts: Record<string, number> = {};
  store.onChange(({ customer }) => {
    counts[customer.region] = (counts[customer.region] ?? 0) + 1;
  });
  for (const order of orders) {
    try {
      await store.save(order);
    } catch (error) {
      console.warn(order.id, error instanceof Error ? error.message : error);
    }
  }
  return Object.fromEntries(Object.entries(counts).map(([region, count]) => [region, label${cousin}(region, count)]));
}
`;
}
