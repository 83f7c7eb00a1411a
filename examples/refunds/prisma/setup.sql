-- The tables of schema.prisma, and two orders to try.
create table if not exists "Order" (
  "id" text primary key,
  "chargeId" text not null,
  "total" integer not null,
  "refunded" integer not null default 0
);

create table if not exists "Refund" (
  "id" text primary key,
  "orderId" text not null references "Order",
  "amount" integer not null,
  "reason" text not null,
  "stripeId" text
);

insert into "Order" ("id", "chargeId", "total")
values ('kettle', 'ch_kettle', 4000), ('sofa', 'ch_sofa', 120000)
on conflict do nothing;
