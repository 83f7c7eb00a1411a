import { sendDigest } from "./digest.js";

await sendDigest("owner@example.com");
