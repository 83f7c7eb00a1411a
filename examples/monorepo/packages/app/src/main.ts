import { payRent } from "./rent.js";

await payRent(10);
