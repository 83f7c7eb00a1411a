import Stripe from "stripe";
import { adopt } from "ts-surety";
import { STRIPE_PORT } from "../local/stripe-server";

const client = new Stripe("sk_test_local", { protocol: "http", host: "127.0.0.1", port: STRIPE_PORT });

export const stripe = adopt("stripe", client);
