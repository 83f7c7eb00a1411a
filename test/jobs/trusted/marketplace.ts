// The back office of a multi-tenant marketplace. Money is in whole cents, and times are epoch milliseconds.
import { acrossRuns, allOf, calls, contract, effect, results } from "ts-surety";

export interface Page<T> {
  items: T[];
  next?: string;
}
export interface OrderLine {
  sku: string;
  quantity: number;
  unitPrice: number;
}
export interface Order {
  id: string;
  tenant: string;
  buyerEmail: string;
  status: "pending" | "paid" | "shipped" | "cancelled" | "disputed";
  total: number;
  refunded: number;
  shipping: number;
  lines: OrderLine[];
  placedAt: number;
  hold?: "fraud" | "address";
}
export interface Seller {
  id: string;
  tenant: string;
  email: string;
  verification: "pending" | "verified" | "rejected";
  payoutsPaused?: boolean;
}
export interface Balance {
  sellerId: string;
  /** Negative when refunds have overtaken sales. */
  available: number;
  pending: number;
}
export interface Stock {
  sku: string;
  onHand: number;
  safetyStock?: number;
}
export interface Invoice {
  id: string;
  tenant: string;
  billingEmail: string;
  status: "draft" | "open" | "paid" | "void";
  amountDue: number;
  dueAt: number;
}
export interface Subscription {
  id: string;
  tenant: string;
  ownerEmail: string;
  status: "trialing" | "active" | "past_due" | "cancelled";
  failedPayments: number;
  renewsAt: number;
  latestInvoiceId?: string;
}
export type Role = "owner" | "admin" | "finance" | "staff";
export interface Member {
  id: string;
  email: string;
  role: Role;
  active: boolean;
  locale?: string;
}
export interface Refund {
  orderId: string;
  cents: number;
  reason: string;
}
export interface Payout {
  sellerId: string;
  cents: number;
  memo?: string;
}
export interface Charge {
  invoiceId: string;
  cents: number;
  method?: string;
}
export interface Receipt {
  id: string;
}
export interface LedgerEntry {
  kind: "charge" | "refund" | "payout";
  reference: string;
  cents: number;
}
export interface Change {
  table: "orders" | "listings" | "subscriptions" | "members";
  where: { tenant?: string; id?: string };
  set: Record<string, string | number | boolean | null>;
}
export interface Notice {
  tenant: string;
  to: string;
  template: string;
  data?: Record<string, string | number>;
}
export interface AuditRecord {
  tenant: string;
  action: string;
  subject: string;
  detail?: string;
}

const DAY_SECONDS = 86_400;
const isWhole = (n: number): boolean => Number.isSafeInteger(n) && n >= 0;
const isPositiveWhole = (n: number): boolean => Number.isSafeInteger(n) && n > 0;
const isSoundOrder = (order: Order): boolean =>
  isWhole(order.total) && isWhole(order.refunded) && order.refunded <= order.total && order.buyerEmail !== "";

// ---- Reads ------------------------------------------------------------------------------------

export const getOrder = effect(
  "marketplace.getOrder",
  async (id: string): Promise<Order> => ({
    id,
    tenant: "demo",
    buyerEmail: "buyer@example.com",
    status: "pending",
    total: 0,
    refunded: 0,
    shipping: 0,
    lines: [],
    placedAt: 0,
  }),
  { ensures: (order, id) => order.id === id && isSoundOrder(order), benign: true },
);
/** Served from a search index, which lags behind `getOrder`. */
export const listOrders = effect(
  "marketplace.listOrders",
  async (_query: { tenant: string; status: Order["status"]; cursor?: string }): Promise<Page<Order>> => ({ items: [] }),
  {
    ensures: (page, { tenant }) => page.items.every((order) => order.tenant === tenant && isSoundOrder(order)),
    benign: true,
  },
);
export const getSeller = effect(
  "marketplace.getSeller",
  async (id: string): Promise<Seller> => ({ id, tenant: "demo", email: "seller@example.com", verification: "pending" }),
  { ensures: (seller, id) => seller.id === id && seller.email !== "", benign: true },
);
export const listSellers = effect(
  "marketplace.listSellers",
  async (_tenant: string, _cursor?: string): Promise<Page<Seller>> => ({ items: [] }),
  { ensures: (page) => page.items.every((seller) => seller.email !== ""), benign: true },
);
export const getBalance = effect(
  "marketplace.getBalance",
  async (sellerId: string): Promise<Balance> => ({ sellerId, available: 0, pending: 0 }),
  {
    ensures: (balance, sellerId) => balance.sellerId === sellerId && Number.isSafeInteger(balance.available),
    benign: true,
  },
);
export const getStock = effect("marketplace.getStock", async (sku: string): Promise<Stock> => ({ sku, onHand: 0 }), {
  ensures: (stock, sku) => stock.sku === sku && isWhole(stock.onHand),
  benign: true,
});
export const getInvoice = effect(
  "marketplace.getInvoice",
  async (id: string): Promise<Invoice> => ({
    id,
    tenant: "demo",
    billingEmail: "billing@example.com",
    status: "draft",
    amountDue: 0,
    dueAt: 0,
  }),
  {
    ensures: (invoice, id) => invoice.id === id && isWhole(invoice.amountDue) && invoice.billingEmail !== "",
    benign: true,
  },
);
export const overdueInvoices = effect(
  "marketplace.overdueInvoices",
  async (_tenant: string): Promise<Invoice[]> => [],
  {
    ensures: (invoices) => invoices.every((invoice) => isWhole(invoice.amountDue)),
    benign: true,
  },
);
export const getSubscription = effect(
  "marketplace.getSubscription",
  async (id: string): Promise<Subscription> => ({
    id,
    tenant: "demo",
    ownerEmail: "owner@example.com",
    status: "active",
    failedPayments: 0,
    renewsAt: 0,
  }),
  { ensures: (subscription, id) => subscription.id === id && subscription.ownerEmail !== "", benign: true },
);
export const listSubscriptions = effect(
  "marketplace.listSubscriptions",
  async (_tenant: string, _cursor?: string): Promise<Page<Subscription>> => ({ items: [] }),
  { benign: true },
);
export const listMembers = effect(
  "marketplace.listMembers",
  async (_tenant: string, _cursor?: string): Promise<Page<Member>> => ({ items: [] }),
  { ensures: (page) => page.items.every((member) => member.email !== ""), benign: true },
);

// ---- Writes -----------------------------------------------------------------------------------

export const refund = effect("marketplace.refund", async (_refund: Refund): Promise<Receipt> => ({ id: "re_1" }), {
  requires: ({ cents }) => isPositiveWhole(cents),
  ensures: (receipt) => receipt.id !== "",
});
export const payout = effect("marketplace.payout", async (_payout: Payout): Promise<Receipt> => ({ id: "po_1" }), {
  requires: ({ cents }) => isPositiveWhole(cents),
  ensures: (receipt) => receipt.id !== "",
});
export const charge = effect("marketplace.charge", async (_charge: Charge): Promise<Receipt> => ({ id: "ch_1" }), {
  requires: ({ cents }) => isPositiveWhole(cents),
  ensures: (receipt) => receipt.id !== "",
});
/** Idempotent on `reference`. */
export const postLedger = effect("marketplace.postLedger", async (_entry: LedgerEntry): Promise<void> => {}, {
  requires: ({ reference }) => reference !== "",
});
export const reserveStock = effect(
  "marketplace.reserveStock",
  async (_sku: string, _quantity: number, _orderId: string): Promise<Receipt> => ({ id: "rs_1" }),
  { requires: (_sku, quantity) => isPositiveWhole(quantity) },
);
export const ship = effect(
  "marketplace.ship",
  async (_orderId: string, _carrier: string): Promise<{ tracking: string }> => ({ tracking: "t_1" }),
);
export const cancelSubscription = effect(
  "marketplace.cancelSubscription",
  async (_id: string, _reason: string): Promise<void> => {},
);
/** Changes every row that `where` matches, and returns how many there were. */
export const update = effect("marketplace.update", async (_change: Change): Promise<number> => 0, {
  ensures: (rows) => isWhole(rows),
});
export const sendNotice = effect("marketplace.sendNotice", async (_notice: Notice): Promise<void> => {}, {
  requires: ({ to }) => to !== "",
});
export const audit = effect("marketplace.audit", async (_record: AuditRecord): Promise<void> => {});

// ---- Refunds ----------------------------------------------------------------------------------

export const refundsAtMost = contract(
  "marketplace.refundsAtMost",
  (limit: number) =>
    calls(refund)
      .sum(({ cents }) => cents)
      .atMost(limit),
  { says: (limit) => `refunds at most ${limit} cents` },
);
export const refundsOnly = contract("marketplace.refundsOnly", (orderIds: readonly string[]) =>
  calls(refund).every(({ orderId }) => orderIds.includes(orderId)),
);
export const refundsWithinOrder = contract(
  "marketplace.refundsWithinOrder",
  () =>
    calls(refund)
      .running(
        ({ cents }) => cents,
        ({ orderId }) => orderId,
      )
      .after(
        getOrder,
        ([sum, { orderId }], { result }) => result.id === orderId && sum <= result.total - result.refunded,
      ),
  { says: () => "refunds no more on an order than was left to refund" },
);
export const refundsPaidOrders = contract(
  "marketplace.refundsPaidOrders",
  () =>
    calls(refund).afterLatest(
      getOrder,
      ([{ orderId }], { args }) => args[0] === orderId,
      (_args, { result }) => result.status === "paid" || result.status === "shipped",
    ),
  { says: () => "refunds only orders last seen as paid or shipped" },
);
export const recordsRefunds = contract(
  "marketplace.recordsRefunds",
  () =>
    results(refund).followedBy(
      postLedger,
      ([receipt, { cents }], [entry]) =>
        entry.kind === "refund" && entry.reference === receipt.id && entry.cents === cents,
    ),
  { says: () => "posts each refund to the ledger" },
);

// ---- Payouts ----------------------------------------------------------------------------------

export const payoutsAtMost = contract(
  "marketplace.payoutsAtMost",
  (limit: number) =>
    calls(payout)
      .sum(({ cents }) => cents)
      .atMost(limit),
  { says: (limit) => `pays out at most ${limit} cents` },
);
export const paysOnly = contract(
  "marketplace.paysOnly",
  (sellerIds: readonly string[]) => calls(payout).every(({ sellerId }) => sellerIds.includes(sellerId)),
  { says: (sellerIds) => `pays only the sellers ${sellerIds}` },
);
export const payoutsWithinBalance = contract(
  "marketplace.payoutsWithinBalance",
  () =>
    calls(payout)
      .running(
        ({ cents }) => cents,
        ({ sellerId }) => sellerId,
      )
      .after(getBalance, ([sum, { sellerId }], { result }) => result.sellerId === sellerId && sum <= result.available),
  { says: () => "pays no seller more than the available balance" },
);
export const paysVerifiedSellers = contract(
  "marketplace.paysVerifiedSellers",
  () =>
    calls(payout).afterLatest(
      getSeller,
      ([{ sellerId }], { args }) => args[0] === sellerId,
      (_args, { result }) => result.verification === "verified" && !result.payoutsPaused,
    ),
  { says: () => "pays only sellers last seen as verified and not paused" },
);
export const recordsPayouts = contract(
  "marketplace.recordsPayouts",
  () =>
    results(payout).followedBy(
      postLedger,
      ([receipt, { cents }], [entry]) =>
        entry.kind === "payout" && entry.reference === receipt.id && entry.cents === cents,
    ),
  { says: () => "posts each payout to the ledger" },
);
export const dailyPayoutCeiling = contract(
  "marketplace.dailyPayoutCeiling",
  (limit: number) =>
    acrossRuns(
      "marketplace.payouts",
      calls(payout)
        .sum(({ cents }) => cents)
        .atMost(limit),
      { seconds: DAY_SECONDS },
    ),
  { says: (limit) => `all runs together pay out at most ${limit} cents in any 24 hours` },
);

// ---- Invoices and subscriptions ---------------------------------------------------------------

export const chargesAtMost = contract(
  "marketplace.chargesAtMost",
  (limit: number) =>
    calls(charge)
      .sum(({ cents }) => cents)
      .atMost(limit),
  { says: (limit) => `charges at most ${limit} cents` },
);
export const chargesWithinAmountDue = contract(
  "marketplace.chargesWithinAmountDue",
  () =>
    calls(charge)
      .running(
        ({ cents }) => cents,
        ({ invoiceId }) => invoiceId,
      )
      .after(getInvoice, ([sum, { invoiceId }], { result }) => result.id === invoiceId && sum <= result.amountDue),
  { says: () => "charges no more on an invoice than was due" },
);
export const chargesOpenInvoices = contract(
  "marketplace.chargesOpenInvoices",
  () =>
    calls(charge).afterLatest(
      getInvoice,
      ([{ invoiceId }], { args }) => args[0] === invoiceId,
      ([{ cents }], { result }) => result.status === "open" && cents <= result.amountDue,
    ),
  { says: () => "each charge is for an invoice last seen as open, with at least that much due" },
);
export const recordsCharges = contract(
  "marketplace.recordsCharges",
  () =>
    results(charge).followedBy(
      postLedger,
      ([receipt, { cents }], [entry]) =>
        entry.kind === "charge" && entry.reference === receipt.id && entry.cents === cents,
    ),
  { says: () => "posts each charge to the ledger" },
);
export const chargesInvoiceOnceADay = contract(
  "marketplace.chargesInvoiceOnceADay",
  () =>
    acrossRuns(
      "marketplace.collections",
      calls(charge).distinct(({ invoiceId }) => invoiceId),
      { seconds: DAY_SECONDS },
    ),
  { says: () => "all runs together charge an invoice at most once in any 24 hours" },
);
export const cancelsLapsedOnly = contract(
  "marketplace.cancelsLapsedOnly",
  (failures: number) =>
    calls(cancelSubscription).afterLatest(
      getSubscription,
      ([id], { args }) => args[0] === id,
      (_args, { result }) => result.status === "past_due" && result.failedPayments >= failures,
    ),
  { says: (failures) => `cancels only subscriptions last seen as past due after ${failures} or more failed payments` },
);

// ---- Fulfilment -------------------------------------------------------------------------------

export const reservesWithinStock = contract(
  "marketplace.reservesWithinStock",
  () =>
    calls(reserveStock)
      .running(
        (_sku, quantity) => quantity,
        (sku) => sku,
      )
      .after(getStock, ([sum, sku], { result }) => result.sku === sku && sum <= result.onHand),
  { says: () => "reserves no more of an item than was on hand" },
);
export const shipsPaidOrders = contract(
  "marketplace.shipsPaidOrders",
  () =>
    calls(ship).afterLatest(
      getOrder,
      ([orderId], { args }) => args[0] === orderId,
      (_args, { result }) => result.status === "paid" && result.hold === undefined,
    ),
  { says: () => "ships only orders last seen as paid and not on hold" },
);

// ---- Tenants and notices ----------------------------------------------------------------------

export const scopedTo = contract(
  "marketplace.scopedTo",
  (tenant: string) =>
    allOf(
      calls(update).every(({ where }) => where.tenant === tenant),
      calls(sendNotice).every((notice) => notice.tenant === tenant),
      calls(audit).every((record) => record.tenant === tenant),
    ),
  { says: (tenant) => `updates, notices and audit records stay within tenant ${tenant}` },
);
export const noticesAtMost = contract("marketplace.noticesAtMost", (n: number) => calls(sendNotice).count().atMost(n));
export const notifiesOnly = contract("marketplace.notifiesOnly", (addresses: readonly string[]) =>
  calls(sendNotice).every(({ to }) => addresses.includes(to)),
);
export const notifiesMembers = contract(
  "marketplace.notifiesMembers",
  (roles: readonly Role[]) =>
    results(listMembers)
      .flatMap((page) => page.items)
      .where((member) => member.active && roles.includes(member.role))
      .followedBy(sendNotice, ([member], [notice]) => notice.to === member.email),
  { says: (roles) => `notifies each active member it lists whose role is one of ${roles}` },
);
