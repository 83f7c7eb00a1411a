export { lateFee } from "./late.js";
